import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { findSecret } from '../../platform/secrets.ts';
import { everythingIn } from '../../platform/testing/folders.ts';
import { propertyOptions } from '../../platform/testing/property.ts';
import type { Collection } from './collection.ts';
import { factText, parseFact } from './files/fact.ts';
import { renderFact } from './files/fact-writing.ts';
import { blocksOf } from './files/index-blocks.ts';
import {
  collectionOf,
  contents,
  editByHand,
  indexOf,
  manyFacts,
  reopened,
  save,
} from './testing/collections.ts';

const SYNTAX = [
  '---',
  '\n',
  '\r\n',
  '\r',
  ' ',
  '  ',
  '\t',
  ': ',
  '#',
  '- ',
  '[',
  '](',
  '.md)',
  ']',
  '<!--',
  '-->',
  '|',
  '```',
  '"',
  "'",
  '\\',
  '&a ',
  '*a',
  '{',
  '}',
  '%',
  'name',
  'metadata',
  'type',
  'tags',
  'null',
  '\0',
  '\u2028',
  '\ufeff',
  '../',
  '部署',
];
const awkward = fc.string({
  unit: fc.oneof(fc.constantFrom(...SYNTAX), fc.string({ unit: 'binary', maxLength: 2 })),
  size: 'medium',
});

test('any text survives saving and reading, inside its own file and index line', async () => {
  const property = fc.asyncProperty(awkward, awkward, awkward, async (content, title, quote) => {
    fc.pre(content.trim() !== '' && ![content, title, quote].some(findSecret));
    const collection = await collectionOf();
    const saved = await save(collection, content, { title, quote, tags: [title.slice(0, 50)] });

    expect([saved.content, saved.quote ?? '']).toEqual([content.trim(), quote.trim()]);
    expect((await reopened(collection)).all()).toEqual([saved]);
    expect(dirname(saved.file)).toBe(collection.dir);
    expect(indexOf(collection)).toMatch(/^.*\n$/);
    const { description, metadata } = parse(readFileSync(saved.file, 'utf8').split('\n---\n')[0] ?? '');
    expect([description, metadata.quote, metadata.tags ?? []]).toEqual([
      saved.summary,
      saved.quote,
      saved.tags,
    ]);
  });
  await fc.assert(property, propertyOptions(60));
});

test('the parsers take any input, and any file can be written again', async () => {
  const memory = await save(await collectionOf(), 'New', { pinned: true });
  const front = awkward.map((text) => `---\nname: a\n${text}\n---\nBody`);
  const property = fc.asyncProperty(fc.oneof(awkward, front), fc.uint8Array(), async (text, bytes) => {
    for (const input of [text, factText(Buffer.from(bytes))]) {
      const reading = await parseFact(input, 0);
      if (typeof reading === 'object') expect(reading.content).not.toBe('');
    }
    const rewritten = renderFact(memory, { ...memory, text });
    expect(await parseFact(rewritten, 0), rewritten).toMatchObject({
      content: 'New',
      pinned: true,
      state: 'intact',
    });
    let end = 0;
    for (const block of blocksOf(text.split(/(?<=\n)/))) {
      if (!block) continue;
      expect(block.start).toBeGreaterThanOrEqual(end);
      expect(block.link?.id ?? '').not.toMatch(/^(\.\.)?\//);
      end = block.end;
    }
  });
  await fc.assert(property, propertyOptions(500));
});

test('the parsers get through long runs of their own syntax', async () => {
  const run = fc.array(fc.constantFrom(...SYNTAX), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(run, async (parts) => {
    const long = parts.join('').repeat(60_000 / parts.length);
    await parseFact(`---\nname: ${long}x\n---\n${long}x`, 0);
    expect([...blocksOf(`- [${long}x\n${long}x`.split(/(?<=\n)/))].length).toBeGreaterThan(0);
  });
  await fc.assert(property, propertyOptions(25));
});

const ACTIONS = [
  'save',
  'save',
  'update',
  'remove',
  'forget',
  'edit',
  'add file',
  'add note',
  'delete file',
  'delete index lines',
  'reopen',
  'swap',
] as const;

test('any sequence of changes by two handles and by hand agrees with a set of texts', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(9)), { minLength: 8, maxLength: 20 });
  const property = fc.asyncProperty(steps, fc.boolean(), async (sequence, watch) => {
    let here: Collection = await collectionOf({ ...manyFacts(66), 'MEMORY.md': '# Notes\n' }, { watch });
    let there = await reopened(here, { watch });
    const index = join(here.dir, 'MEMORY.md');
    const model = new Set<string>();
    for (const [n, [action, pick]] of sequence.entries()) {
      const fresh = `Statement ${n} stands`;
      const old = [...model][pick % model.size] ?? '';
      const { id = '', file = '', note } = here.findIdentical(old) ?? {};
      const replaced = (): unknown => model.delete(old) && model.add(fresh);
      if (action === 'save')
        model.add((await save(here, pick < 2 && old ? old.toUpperCase() : fresh)).content);
      if (action === 'add file') writeFileSync(join(here.dir, `hand ${n}.md`), fresh);
      if (action === 'add note') editByHand(index, (text) => `${text}- ${fresh}\n`);
      if (action === 'add file' || action === 'add note') model.add(fresh);
      if (action === 'delete index lines') editByHand(index, (text) => text.replace(/^- \[.*\n/gm, ''));
      if (action === 'reopen') here = await here.close().then(() => reopened(there, { watch }));
      if (action === 'swap') [here, there] = [there, here];
      if (id && action === 'update')
        await here.write((writer) => writer.update(id, { content: fresh }, 'user')).then(replaced);
      if (id && action === 'remove')
        await here.write((writer) => writer.remove(id, 'user')).then(() => model.delete(old));
      if (id && action === 'edit' && replaced()) editByHand(file, (text) => text.replaceAll(old, fresh));
      if (id && action === 'delete file' && !note && model.delete(old)) rmSync(file);
      if (id && action === 'forget') {
        await here.write((writer) => writer.erase([id])).then(() => model.delete(old));
        await there.write(async () => undefined);
        expect(everythingIn(here.dir)).not.toContain(old);
      }
      expect((await contents(here)).filter((text) => !text.startsWith('Filler'))).toEqual([...model].sort());
    }
    await Promise.all([here.close(), there.close()]);
  });
  await fc.assert(property, propertyOptions(15));
});
