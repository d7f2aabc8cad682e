import { expect, test } from 'vitest';
import { collectionOf, contents, indexOf, reopened, save } from './testing/collections.ts';

const notesIn = async (index: string): Promise<string[]> =>
  (await collectionOf({ 'MEMORY.md': index })).all().map(({ content }) => content);

test.each([
  [
    'lists of every kind',
    '* One\n  + Two\n1. Three\n2) Four\n> Five\n-\n',
    ['One', 'Two', 'Three', 'Four', 'Five'],
  ],
  ['a note a line', 'use tabs\nship on Mondays\n', ['use tabs', 'ship on Mondays']],
  [
    'a wrapped sentence',
    'Ask the release manager before any change to\nthe schema.\n- Long\n  item\n',
    ['Ask the release manager before any change to the schema.', 'Long item'],
  ],
  [
    'a table',
    '| Env | Host |\n|:--|--:|\n| qa | kiwi |\n| prod | |\n',
    ['Env: qa | Host: kiwi', 'Env: prod'],
  ],
  ['code', '```sh\n# seed first\n- [a](a.md)\n```\n', ['# seed first\n- [a](a.md)']],
  [
    'headings and rules',
    '---\ntitle: x\n---\nNotes\n=====\n## Two\n***\n#4100 is the port\n',
    ['#4100 is the port'],
  ],
  [
    'comments',
    'One <!-- a --> more\n<!-- b\n- c\n--> Two\nUse `<!--` in HTML\n',
    ['One  more', 'Two', 'Use `<!--` in HTML'],
  ],
  [
    'links that name no fact',
    '- [Wiki](https://example.com/a.md)\n- [ ] read [a](a.md)\n',
    ['[Wiki](https://example.com/a.md)', '[ ] read [a](a.md)'],
  ],
  [
    'a section that forbids them',
    '## Do not\n- Force-push\n- Never rebase main\n## Versions\n- Redis: 7.2\n',
    ['Do not: Force-push', 'Never rebase main', 'Redis: 7.2'],
  ],
  [
    'the sections of one that forbids them',
    '# Notes, not docs\n## Never\n### Git\n- Force-push\n## Deprecated\n- moment\n## Versions\n- Redis: 7.2\n',
    ['Never: Git: Force-push', 'Deprecated: moment', 'Redis: 7.2'],
  ],
  [
    'a list whose lead-in forbids them',
    '**Never:**\n- Skip hooks\n\nShip daily.\n- Avoid:\n  - barrels\n- Use tabs\n',
    ['**Never:**', 'Never: Skip hooks', 'Ship daily.', 'Avoid:', 'Avoid: barrels', 'Use tabs'],
  ],
  ['a conflict', '<<<<<<< HEAD\nOne\n=======\nTwo\n>>>>>>> laptop\n', ['One', 'Two']],
])('reads the notes in %s', async (_name, index, notes) => {
  expect(await notesIn(index)).toEqual(notes);
});

test.each(['<!-- open\n', '```\n', '| a |\n|---|\n| b |'])(
  'a save after %j gets one line and adds no note',
  async (index) => {
    const collection = await collectionOf({ 'MEMORY.md': index });
    const before = await contents(collection);
    await save(collection, 'One --> <!-- two');
    await save(await reopened(collection), 'Two');

    expect(indexOf(collection).match(/\.md\)/g)).toHaveLength(2);
    expect(await contents(await reopened(collection))).toEqual([...before, 'One --> <!-- two', 'Two'].sort());
  },
);

test("a note's id holds none of its text, and outlasts saves and restarts", async () => {
  const collection = await collectionOf({ 'MEMORY.md': '## Feedback\n- Answer briefly\n' });
  const [note] = collection.all();
  await save(collection, 'Another');

  expect(note).toMatchObject({
    id: expect.stringMatching(/^note-[0-9a-f]{12}$/),
    note: true,
    type: 'feedback',
  });
  expect(collection.get(note?.id ?? '')).toBe(note);
  expect((await reopened(collection)).get(note?.id ?? '')?.version).toBe(note?.version);
});

test('a note is reworded in its place, restored, and erased with its history', async () => {
  const index = '# Notes\n  * Use tabs in Makefiles <!-- mine -->\nLast.\n';
  const collection = await collectionOf({ 'MEMORY.md': index });
  const id = collection.all()[0]?.id ?? '';
  const { key } = await collection.write((writer) => writer.update(id, { content: 'Use spaces' }, 'user'));
  expect(indexOf(collection)).toBe('# Notes\n  * Use spaces <!-- mine -->\nLast.\n');

  await collection.write((writer) => writer.restore(key));
  expect(indexOf(collection)).toBe(index);
  await collection.write((writer) => writer.erase([id]));
  expect([indexOf(collection), await collection.history()]).toEqual(['# Notes\n<!-- mine -->\nLast.\n', []]);
});

test('a pinned note becomes a file', async () => {
  const collection = await collectionOf({ 'MEMORY.md': '# Notes\nUse tabs\n\nLast.\n' });
  const { memory } = await collection.write((writer) =>
    writer.update(collection.all()[0]?.id ?? '', { pinned: true }, 'user'),
  );

  expect(memory).toMatchObject({ id: 'use-tabs', pinned: true });
  expect(indexOf(collection)).toBe('# Notes\n- [Use tabs](use-tabs.md) — Use tabs\n\nLast.\n');
  expect(await contents(collection)).toEqual(['Last.', 'Use tabs']);
});

test('pinning a table row leaves its table whole', async () => {
  const collection = await collectionOf({ 'MEMORY.md': '| Env |\n|---|\n| qa |\n| prod |\n' });
  await collection.write((writer) => writer.update(collection.all()[0]?.id ?? '', { pinned: true }, 'user'));
  expect(await contents(collection)).toEqual(['Env: prod', 'Env: qa']);
});

test('Undo puts an erased table row back in its table', async () => {
  const index = '| Env | Host |\n|---|---|\n| qa | kiwi |\n| prod | mango |\n';
  const collection = await collectionOf({ 'MEMORY.md': index });
  const erased = await collection.write((writer) => writer.erase(collection.all().map(({ id }) => id)));
  expect(indexOf(collection)).toBe('| Env | Host |\n|---|---|\n');

  await collection.write(() => erased.putBack());
  expect(indexOf(collection)).toBe(index);
});

test('a forbidden note keeps its heading through a forget, its Undo and an edit', async () => {
  const index = '## Do not\n- Force-push\n- Skip hooks\n';
  const collection = await collectionOf({ 'MEMORY.md': index });
  const [{ id }] = collection.all();

  await collection.write(async (writer) => (await writer.erase([id])).putBack());
  expect(indexOf(collection)).toBe(index);

  await collection.write((writer) => writer.update(id, { content: 'Force-push only to drafts' }, 'user'));
  expect(
    (await reopened(collection))
      .all()
      .map(({ content }) => content)
      .sort(),
  ).toEqual(['Do not: Skip hooks', 'Force-push only to drafts']);
});
