import { expect, test } from 'vitest';
import { codeIn, isSameText } from './same-text.ts';

test.each([
  ['Use pnpm.', 'use  PNPM'],
  ['We use TypeScript!', 'we use typescript'],
  ['We use PostgreSQL on GitHub', 'we use postgresql on Github'],
  ['我们用 TypeScript 和 GraphQL', '我们用TypeScript和GraphQL'],
  ['We use C#.', 'we use C#'],
  ['Compare with ===.', 'compare with ==='],
  ['Run `make db`.', 'run `make db`'],
  ['The key is API_URL.', 'the key is\nAPI_URL'],
  ['我们用 PNPM。', '我们用pnpm'],
])('"%s" said again as "%s" is the same text', (one, other) => {
  expect(isSameText(one, other)).toBe(true);
});

test.each([
  ['Compare with ==', 'Compare with ==='],
  ['Pin versions with ^', 'Pin versions with ~'],
  ['Delete branches with git branch -d', 'Delete branches with git branch -D'],
  ['The variable is api_url', 'The variable is API_URL'],
  ['Run go test ./', 'Run go test ./...'],
  ['Stage with git add', 'Stage with git add .'],
  ['Call it userId', 'Call it userID'],
  ['Call it UserID', 'Call it UserId'],
  ['The class is HTTPClient', 'The class is HttpClient'],
  ['Edit `makefile`', 'Edit `Makefile`'],
  ['Default with ?', 'Default with ??'],
  ['Times are HH:mm', 'Times are hh:mm'],
  ['Dates are YYYY-MM-DD', 'Dates are yyyy-mm-dd'],
  ['The separator is ,', 'The separator is ;'],
  ['删除分支用-d', '删除分支用-D'],
])('"%s" and "%s" are different texts', (one, other) => {
  expect(isSameText(one, other)).toBe(false);
});

test('code is read without the punctuation around it, and backticks do not make a word code', () => {
  expect(codeIn('**Always** run `pnpm test -u` (see docs/ci.md), with "API_URL" set.')).toEqual([
    '-u',
    'docs/ci.md',
    'API_URL',
  ]);
});
