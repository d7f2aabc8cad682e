import { expect, test } from 'vitest';
import { parseDiff, spansByLine } from './diff-lines.ts';

test('each line of a diff has the numbers that it has in the old and the new file', () => {
  const { language, lines } = parseDiff(
    '--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -9,2 +9,3 @@ total\n keep\n--- old\n+++ new\n+more\n@@ -40 +41 @@\n-a\n\\ No newline at end of file\n+b\n',
  );
  expect(language).toBe('ts');
  expect(lines.filter(({ kind }) => kind !== 'hunk')).toEqual([
    { kind: 'context', text: 'keep', oldNumber: 9, newNumber: 9 },
    { kind: 'removed', text: '-- old', oldNumber: 10 },
    { kind: 'added', text: '++ new', newNumber: 10 },
    { kind: 'added', text: 'more', newNumber: 11 },
    { kind: 'removed', text: 'a', oldNumber: 40 },
    { kind: 'added', text: 'b', newNumber: 41 },
  ]);
});

test('a deleted file is coloured by the name that it had', () => {
  expect(parseDiff('--- a/my app.py\t\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n').language).toBe('py');
});

test('a comment over two lines is coloured on both', () => {
  expect(spansByLine([{ text: 'x ' }, { text: '/* a\nb */', className: 'c' }, { text: '\ncut o' }])).toEqual([
    [{ text: 'x ' }, { text: '/* a', className: 'c' }],
    [{ text: 'b */', className: 'c' }],
  ]);
});
