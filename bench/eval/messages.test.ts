import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../main/platform/testing/folders.ts';
import { CUSTOM_PRESET } from '../../shared/presets.ts';
import { readMessages, sample, scoreMessages } from './messages.ts';
import { recordedModel } from './recorded-model.ts';

test('a larger sample holds the smaller one, so a run can be extended', async () => {
  const messages = await readMessages();
  expect(sample(messages, 100).slice(0, 20)).toEqual(sample(messages.toReversed(), 20));
});

test('a second run is scored from the kept replies, without the model', async () => {
  const user = 'prices are in cents';
  const content = JSON.stringify([{ action: 'add', type: 'project', quote: user, content: user }]);
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const folder = tempFolder();
  const run = () =>
    scoreMessages(
      [[{ user, lasting: [user] }]],
      recordedModel({ preset: CUSTOM_PRESET.id, baseUrl, model: 'small' }, folder, () => {}).complete,
    );

  expect(await run()).toMatchObject({ 'found and saved': 1 });
  expect(await run()).toMatchObject({ 'found and saved': 1 });
  expect(requests).toBe(1);
});
