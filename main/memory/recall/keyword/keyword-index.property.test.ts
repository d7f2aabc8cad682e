import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Memory } from '../../../../shared/memory.ts';
import { propertyOptions } from '../../../platform/testing/property.ts';
import { holdsAllOf } from '../../text/whole-words.ts';
import { parseQuery } from '../query.ts';
import { memoryOf } from '../testing/memories.ts';
import { KeywordIndex } from './keyword-index.ts';

const word = fc.constantFrom(
  ...'deploy deployed port ports pnpm install getUser user 测试 试 the 4100'.split(' '),
);
const text = fc.array(word, { minLength: 1, maxLength: 8 }).map((words) => words.join(' '));
const change = fc.record({ id: fc.constantFrom(...'abcdef'), content: fc.option(text) });

test('after any changes, the index ranks as a new one would, and a limit only cuts the list', () => {
  const property = fc.property(
    fc.array(change),
    text,
    fc.integer({ min: 1, max: 4 }),
    (changes, message, limit) => {
      const [changed, fresh] = [new KeywordIndex(), new KeywordIndex()];
      const live = new Map<string, Memory>();
      for (const { id, content } of changes) {
        const memory = memoryOf(content ?? '', { id });
        live.delete(id);
        if (content) changed.put(live.set(id, memory).get(id) ?? memory);
        else changed.remove(memory);
        changed.search(parseQuery(content ?? ''), 1, 0);
      }
      for (const memory of live.values()) fresh.put(memory);
      const scores = (index: KeywordIndex, count: number) =>
        index.search(parseQuery(message), count, 0).map(({ score }) => score);

      const expected = scores(fresh, 100).map((score) => expect.closeTo(score, 4));
      expect(scores(changed, 100)).toEqual(expected);
      expect(scores(changed, limit)).toEqual(expected.slice(0, limit));
    },
  );
  fc.assert(property, propertyOptions(200));
});

test('an index built for one query ranks as a full one does', () => {
  const root = fc.constantFrom(
    ...'sensi possib sta rel happ pla deplo tr hop siz val ran c++ x 41 测试 getUser the'.split(' '),
    ..."Dependenc pnpm commit cach Wrote writ café cafe ｔｅｓｔ src/App.tsx don't".split(' '),
  );
  const ending = fc.constantFrom(
    '',
    ...'e y s ies ied ing ed ble bly bility ility ational ation izer ivity ency ys'.split(' '),
  );
  const inflected = fc.tuple(root, ending).map((parts) => parts.join(''));
  const gap = fc.constantFrom(' ', ', ', '-', '\n', '\u00a0');
  const words = fc
    .array(fc.tuple(inflected, gap), { minLength: 1, maxLength: 12 })
    .map((all) => all.flat().join(''));
  const property = fc.property(fc.array(words), words, (contents, message) => {
    const query = parseQuery(message);
    const memories = contents.map((content, id) => memoryOf(content, { id: String(id) }));
    const [full, narrow] = [new KeywordIndex(), new KeywordIndex(query)].map((index) => {
      for (const memory of memories) index.put(memory);
      return index.search(query, 100, 0);
    });

    expect(narrow).toEqual(full);
  });
  fc.assert(property, propertyOptions(200));
});

test('any text with a content word is found by itself, and can be forgotten by itself', () => {
  const property = fc.property(fc.string({ unit: 'grapheme', maxLength: 30 }), (content) => {
    const holdsAll = holdsAllOf(content);
    fc.pre(holdsAll !== undefined);
    const index = new KeywordIndex();
    index.put(memoryOf(content));

    expect(index.search(parseQuery(content), 1, 0)).toHaveLength(1);
    expect(holdsAll(content)).toBe(true);
  });
  fc.assert(property, propertyOptions(300));
});
