import { expect, test } from 'vitest';
import { projectName } from './project-names.ts';

test('projects of one name are told apart by as few parent folders as it takes', () => {
  const all = ['/work/billing/api', '/work/shop/server/api', '/old/server/api', '/api', '/work/shop'];
  expect(all.map((folder) => projectName(folder, all))).toEqual([
    'api (billing)',
    'api (shop/server)',
    'api (old/server)',
    'api (/)',
    'shop',
  ]);
});
