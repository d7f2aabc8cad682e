import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { everythingIn, writeFiles } from '../../platform/testing/folders.ts';
import { collectionOf, contents, editByHand, indexOf, reopened, save } from './testing/collections.ts';

test.each([
  ['- Comments open with <!-- in HTML\n- Use tabs\n', ['Comments open with <!-- in HTML', 'Use tabs']],
  ['<!-- opens a comment\n- Use tabs\n', ['<!-- opens a comment', 'Use tabs']],
  ['- Open with <!--\n- Use tabs <!-- private -->\n', ['Open with <!--', 'Use tabs']],
  ['- Open with <!--\n- Use tabs\n- Close with -->\n', ['Close with -->', 'Open with <!--', 'Use tabs']],
])('a note with an unclosed comment hides nothing: %j', async (index, notes) => {
  const collection = await collectionOf({ 'MEMORY.md': index, 'by-hand.md': 'Zebra' });
  // The line for the hand-written file ends in a comment, which must not close the open one.
  await save(collection, 'Zulu');
  expect(await contents(await reopened(collection))).toEqual([...notes, 'Zebra', 'Zulu']);
});

test.each([
  '- Use tabs <!-- private\n  still private -->\n',
  '- Use tabs <!--\n- private\n-->\n',
  '<!--\n- private <!-- inner -->\n\n- private -->\n- Use tabs\n',
])('a closed comment stays hidden: %j', async (index) => {
  expect(await contents(await collectionOf({ 'MEMORY.md': index }))).toEqual(['Use tabs']);
});

test('Tacit never writes an open comment into the index, where other programs would stop reading', async () => {
  const collection = await collectionOf({ 'MEMORY.md': '- One\n- Two\n' });
  const id = collection.findIdentical('One')?.id ?? '';
  await collection.write((writer) => writer.update(id, { content: 'One <!-- more' }, 'user'));
  await save(collection, 'Three <!-- more');

  expect(indexOf(collection)).not.toContain('<!--');
  expect(await contents(await reopened(collection))).toEqual(['One <!-- more', 'Three <!-- more', 'Two']);
});

const LONG_AGO = new Date('2024-03-01T12:00:00Z');

async function withOldNote() {
  const { dir } = await collectionOf({ 'MEMORY.md': '- Ask Lee first\n' });
  utimesSync(join(dir, 'MEMORY.md'), LONG_AGO, LONG_AGO);
  return reopened({ dir });
}

const ageOf = async (collection: { dir: string }, text: string) =>
  (await reopened(collection)).findIdentical(text)?.updatedAt;

test('an old note keeps its age after a save, and a note typed later is new', async () => {
  const collection = await withOldNote();
  await save(collection, 'We use pnpm');
  editByHand(join(collection.dir, 'MEMORY.md'), (text) => `${text}- Ask Kim second\n`);
  await save(await reopened(collection), 'We use Vitest');

  expect(await ageOf(collection, 'Ask Lee first')).toBe(LONG_AGO.toISOString());
  expect(Date.parse((await ageOf(collection, 'Ask Kim second')) ?? '')).toBeGreaterThan(LONG_AGO.getTime());
});

test("a note's date goes when the note is forgotten", async () => {
  const collection = await withOldNote();
  const id = collection.all()[0]?.id ?? '';
  await save(collection, 'We use pnpm');
  expect(everythingIn(collection.dir)).toContain(id);
  await collection.write((writer) => writer.erase([id]));
  expect(everythingIn(collection.dir)).not.toContain(id);
});

test('a damaged record of dates is written afresh', async () => {
  const collection = await withOldNote();
  writeFiles(collection.dir, { '.tacit/note-dates.jsonl': 'null\n{"id":' });
  await save(await reopened(collection), 'We use pnpm');

  expect(await contents(collection)).toEqual(['Ask Lee first', 'We use pnpm']);
  expect(readFileSync(join(collection.dir, '.tacit/note-dates.jsonl'), 'utf8')).toContain('2024-03-01');
});
