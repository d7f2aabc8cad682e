import { expect, test } from 'vitest';
import { parseReference, splitAtReferences } from './references.ts';

test.each([
  ['src/cart.ts:12', { path: 'src/cart.ts', line: 12 }],
  ['src/cart.ts:12:5', { path: 'src/cart.ts', line: 12 }],
  ['src/cart.ts#L12-L20', { path: 'src/cart.ts', line: 12 }],
  ['src/cart.ts(12,5)', { path: 'src/cart.ts', line: 12 }],
  ['C:\\shop\\cart.ts:3', { path: 'C:\\shop\\cart.ts', line: 3 }],
  ['app/(shop)/[id]/my page.tsx', { path: 'app/(shop)/[id]/my page.tsx' }],
  ['Makefile', { path: 'Makefile' }],
  ['total', undefined],
  ['a = b.c', undefined],
  ['https://example.com/a.ts', undefined],
])('%s as a reference', (text, reference) => {
  expect(parseReference(text)).toEqual(reference);
});

test('references in prose are found without their punctuation, and the text stays whole', () => {
  const text =
    'Node.js runs it (see src/cart.ts:12), tax.ts:3. Or docs/größe.md, not https://example.com/a.ts.\npackage.json';
  const pieces = splitAtReferences(text);
  expect(pieces.flatMap((piece) => (piece.reference ? piece.text : []))).toEqual([
    'src/cart.ts:12',
    'tax.ts:3',
    'docs/größe.md',
    'package.json',
  ]);
  expect(pieces.map((piece) => piece.text).join('')).toBe(text);
});
