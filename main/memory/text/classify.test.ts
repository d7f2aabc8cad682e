import { expect, test } from 'vitest';
import { classify } from './classify.ts';

test.each([
  ['I prefer tabs', 'user'],
  ['I’m new to React', 'user'],
  ['我习惯用四个空格', 'user'],
  ['- never force-push to main', 'feedback'],
  ['always run the formatter before a commit', 'feedback'],
  ['I want you to ask before deleting', 'feedback'],
  ['When a test fails, rerun it once', 'feedback'],
  ['以后提交前都要先跑 lint', 'feedback'],
  ['Design specs live at https://wiki.example.com/design', 'reference'],
  ['Bugs are tracked in Linear', 'reference'],
  ['We deploy to Fly.io', 'project'],
  ['Deploy keys are rotated monthly', 'project'],
  ['My team deploys on Tuesdays', 'project'],
  ['The dev server is on http://localhost:4100', 'project'],
  ['我们用 pnpm', 'project'],
])('"%s" is %s', (content, type) => {
  expect(classify(content)).toBe(type);
});
