import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../platform/testing/folders.ts';
import { openUsageLog } from './usage-log.ts';

const usage = { input: 100, output: 20, cached: 60, reasoning: 5 };
const chat = { model: 'm', project: 'shop', purpose: 'chat', usage } as const;
const noon = (day: number) => () => new Date(2027, 0, day, 12);

test('requests add up by day, model, project and purpose, and unknown usage is counted apart', async () => {
  const file = join(tempFolder(), 'new', 'usage.jsonl');
  const log = openUsageLog(file, noon(12));
  expect(await log.rows()).toEqual([]);
  await openUsageLog(file, noon(13)).record(chat);
  for (const request of [chat, chat, { ...chat, usage: undefined }]) void log.record(request);
  void log.record({ ...chat, purpose: 'memory' });

  expect(await log.rows()).toMatchObject([
    {
      day: '2027-01-12',
      purpose: 'chat',
      requests: 3,
      unreported: 1,
      input: 200,
      output: 40,
      cached: 120,
      reasoning: 10,
    },
    { day: '2027-01-12', purpose: 'memory', requests: 1, input: 100 },
    { day: '2027-01-13', purpose: 'chat', requests: 1 },
  ]);
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
});

test.each(['\n{"day":"2027-01-12","mod', '\n\0\0\0\0', '\n{"day":7}'])(
  'the damaged line %j costs no other',
  async (line) => {
    const file = join(tempFolder(), 'usage.jsonl');
    const log = openUsageLog(file, noon(12));
    await log.record(chat);
    appendFileSync(file, line);
    await log.record(chat);
    expect(await log.rows()).toMatchObject([{ requests: 2 }]);
  },
);

test('a log that cannot be written says where', async () => {
  const folder = tempFolder({ taken: 'a file' });
  await expect(openUsageLog(join(folder, 'taken', 'usage.jsonl'), noon(12)).record(chat)).rejects.toThrow(
    /taken/,
  );
});
