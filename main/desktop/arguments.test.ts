import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { folderArgument } from './arguments.ts';

test.each([
  [['electron', '--no-sandbox', '/app', '--user-data-dir=/data', 'shop'], false, resolve('/cwd', 'shop')],
  [['electron', '-r', '/loader.js', '/app'], false, undefined],
  [['tacit', '--no-sandbox', '/src/shop'], true, resolve('/src/shop')],
  [['tacit'], true, undefined],
])('%j names the right folder', (argv, packaged, folder) => {
  expect(folderArgument(argv, '/cwd', packaged)).toBe(folder);
});
