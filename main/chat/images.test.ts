import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from '../../e2e/scripted-provider.ts';
import { PROTOCOLS } from '../../shared/presets.ts';
import { ChatImages } from '../agent/images.ts';
import { png } from '../agent/testing/images.ts';
import { tempFolder } from '../platform/testing/folders.ts';
import { scene } from './testing/scene.ts';

const base64 = (...images) => images.map((image) => image.toString('base64'));
const notices = (chat) =>
  chat.transcript.items().flatMap(({ kind, text }) => (kind === 'notice' ? text : []));

test.each(PROTOCOLS)(
  'a pasted, a mentioned and a read image reach the model in %s, whatever their names',
  async (protocol) => {
    const files = { 'mock.txt': png(2), 'shot.jpg': png(3), 'notes.png': 'plain words' };
    const { chat, provider, connections } = await scene({ files });
    connections.chat.protocol = protocol;
    provider.chat.reply(callTool('read_file', { path: 'shot.jpg' }));
    await chat.say('Compare with @mock.txt and @notes.png', [await chat.images.keep(png(1), 'pasted')]);

    const { images, text, body } = provider.chat.last();
    expect(images).toEqual(base64(png(1), png(2), png(3)));
    expect(text).toContain('plain words');
    expect(JSON.stringify(body)).not.toContain('image/jpeg');
    expect(JSON.stringify(chat.transcript.items())).not.toContain(images[0]);
  },
);

test('an image that is too large is refused by name, to the user and to the model', async () => {
  const files = { 'wide.png': png(8_001, 1), 'heavy.png': Buffer.concat([png(), Buffer.alloc(3_000_000)]) };
  const { chat, provider } = await scene({ files });
  provider.chat.reply(callTool('read_file', { path: 'heavy.png' }));
  await chat.say('See @wide.png');

  expect(notices(chat)).toEqual([expect.stringContaining('wide.png is larger than models take')]);
  expect(chat.last('tool')).toMatchObject({ status: 'failed', output: expect.stringContaining('3 MB') });
  expect(provider.chat.last().images).toEqual([]);
  await expect(chat.images.keep(Buffer.from('<svg/>'), 'a.png')).rejects.toThrow('a.png is not a PNG');
});

test('an image alone steers a turn, and is not offered for extraction', async () => {
  const { chat, provider, extracted } = await scene();
  const held = provider.chat.hold(callTool('list_files', {}));
  chat.send('We always make the header blue in this project');
  await held.arrived;
  chat.send('', [await chat.images.keep(png(), 'pasted')]);
  held.release();
  await chat.idle();
  await extracted();

  expect(provider.chat.last().images).toEqual(base64(png()));
  expect(provider.extraction.requests.map(({ images }) => images)).toEqual([[]]);
});

test('a memory request with an image is saved, and goes to the model too', async () => {
  const { chat, provider, contents } = await scene();
  await chat.say('remember that the logo is green', [await chat.images.keep(png(), 'pasted')]);
  expect(await contents()).toEqual([expect.stringContaining('logo is green')]);
  expect(provider.chat.last().images).toHaveLength(1);
});

test('images count against the window, give way to newer ones, and leave a summary as a note', async () => {
  const { chat, provider } = await scene({ window: 12_000, memory: false });
  const keep = (...widths) => Promise.all(widths.map((width) => chat.images.keep(png(width), 'pasted')));
  await chat.say('Hello');
  const before = chat.status().context.used;
  await chat.say('', await keep(1));
  expect(chat.status().context.used - before).toBeGreaterThan(1_600);

  await chat.say('And these', await keep(2, 3, 4, 5));
  expect(provider.chat.last().images).toEqual(base64(png(2), png(3)));
  expect(notices(chat)).toEqual([expect.stringContaining('Not all of your images fit')]);

  await chat.say('/compact');
  await chat.say('Go on');
  expect(provider.summary.last().images).toEqual([]);
  expect(provider.chat.last()).toMatchObject({
    images: [],
    text: expect.stringContaining('[image, no longer shown]'),
  });
});

test('a stored chat keeps only the images that it names, and goes on when one has gone', async () => {
  const dir = tempFolder();
  const { newChat, provider } = await scene();
  const first = newChat({ images: new ChatImages({ dir }) });
  const sent = await first.images.keep(png(1), 'sent');
  await first.images.keep(png(2), 'removed again');
  await first.say('', [sent]);
  first.images.deleteUnused(first.transcript.items());
  expect(readdirSync(dir)).toEqual([sent]);

  rmSync(join(dir, sent));
  await newChat({ images: new ChatImages({ dir }), items: first.transcript.items() }).say('Well?');
  expect(provider.chat.last().text).toContain('An image that was here is no longer available');
});

test.each([
  ['image/gif', 'R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7'],
  ['image/webp', 'UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA=='],
  ['image/jpeg', '/9j/4AAQSkZJRgABAQAAAQABAAD/wAALCAABAAEBAREA/9k='],
])('a file that holds %s is sent as that', async (type, data) => {
  const { chat, provider } = await scene({ files: { picture: Buffer.from(data, 'base64') }, memory: false });
  await chat.say('@picture');
  expect(JSON.stringify(provider.chat.last().body)).toContain(`data:${type};base64,${data}`);
});
