import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../platform/testing/folders.ts';
import { findProjectFile, readProjectFile, resolveReference } from './project-files.ts';

test('a reference opens only a file that is inside the project', async () => {
  const parent = tempFolder({ 'shop/src/cart.ts': 'a\r\nb', 'shop/.git/config': '', 'notes.txt': 'mine' });
  const folder = join(parent, 'shop');
  symlinkSync(join(parent, 'notes.txt'), join(folder, 'link.txt'));

  for (const path of ['src/cart.ts', './src/cart.ts', join(folder, 'src', 'cart.ts')])
    expect(await readProjectFile(folder, path)).toBe('a\nb');
  const others = ['src', 'gone.ts', '../notes.txt', join(parent, 'notes.txt'), 'link.txt', '.git/config'];
  for (const path of [...others, 'a\0b', 'x'.repeat(900)])
    expect(await findProjectFile(folder, path), path).toBeUndefined();
  await expect(readProjectFile(folder, 'link.txt')).rejects.toThrow('not a file of this project');
});

test('the end of a path opens the one file that it fits', async () => {
  const folder = tempFolder({
    'src/cart.ts': '',
    'src/a/index.ts': '',
    'src/b/index.ts': '',
    'a.ts': '',
    'src/a.ts': '',
  });
  const references = ['cart.ts', 'b/index.ts', 'a.ts', 'index.ts', 'art.ts', '../cart.ts'];
  expect(await Promise.all(references.map((path) => resolveReference(folder, path)))).toEqual([
    ...['src/cart.ts', 'src/b/index.ts', 'a.ts'],
    ...[undefined, undefined, undefined],
  ]);
});
