import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { estimateTokens } from '../../shared/tokens.ts';
import { tempFolder } from '../platform/testing/folders.ts';
import { ChatImages } from './images.ts';
import { findFiles, readMentions } from './mentions.ts';

const FILES = {
  'src/cart.ts': 'cart',
  'src/[id].tsx': 'page',
  'my notes.md': 'notes',
  '说明.md': '你好',
  '.git/config': 'git',
};

test('files are found by name, then by path, then by letters, and ignored ones never', async () => {
  const names = ['cart/index.ts', 'src/cart.ts', 'src/my-Cart.ts', 'c/a/r/t.md', 'dist/cart.js', 'other.md'];
  const folder = tempFolder({ ...Object.fromEntries(names.map((name) => [name, ''])), '.gitignore': 'dist' });
  expect(await findFiles(folder, 'Cart')).toEqual([
    'src/cart.ts',
    'src/my-Cart.ts',
    'cart/index.ts',
    'c/a/r/t.md',
  ]);
  expect(await findFiles(join(folder, 'gone'), '')).toEqual([]);
});

test.each([
  ['See @src/cart.ts, and (@./src/cart.ts).', ['src/cart.ts']],
  ['@src/cart.ts:12 or @src/[id].tsx?', ['src/cart.ts', 'src/[id].tsx']],
  ['Read @"my notes.md"', ['my notes.md']],
  ['看看@说明.md里的内容', ['说明.md']],
  ['What is in @src/?', ['src']],
  ['me@src/cart.ts, @types/node, @src/cart.ts.bak, @src/absent.ts, @src/[gone].tsx, @src/没有.ts', []],
  ['It printed:\n```\n@src/cart.ts\n```', []],
])('%j attaches %j', async (text, paths) => {
  expect(
    (await readMentions(tempFolder(FILES), text, 8_000, new ChatImages())).map(({ path }) => path),
  ).toEqual(paths);
});

test('nothing outside the project or inside .git is attached', async () => {
  const folder = tempFolder(FILES);
  const outside = tempFolder({ private: 'x' });
  symlinkSync(outside, join(folder, 'link'));
  const text = `@../${basename(outside)}/private @${outside}/private @link/private @.git/config`;
  expect(await readMentions(folder, text, 8_000, new ChatImages())).toEqual([]);
});

test('attachments share a quarter of the window, and a binary one says so', async () => {
  const folder = tempFolder({
    big: 'line\n'.repeat(50_000),
    small: 'whole',
    image: Uint8Array.of(1, 0, 0, 2, 0),
  });
  const [big, small, image] = await readMentions(folder, '@big @small @image', 8_000, new ChatImages());

  expect(big?.text).toMatch(/Cut to fit/);
  expect(estimateTokens(big?.text ?? '')).toBeLessThanOrEqual(2_020);
  expect(small?.text).toBe('whole');
  expect(image?.text).toMatch(/Not attached: image is a binary file/);
});
