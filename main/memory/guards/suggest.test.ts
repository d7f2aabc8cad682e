import { expect, test } from 'vitest';
import { guardAfterRewrite } from './succession.ts';
import { suggestGuard } from './suggest.ts';

test.for([
  ['Never use os.path', { text: 'os.path' }],
  ['Use pathlib instead of `os.path`.', { text: 'os.path' }],
  ['We use pathlib, not os.path, in this project', { text: 'os.path' }],
  ["Don't leave console.log in src/", { text: 'console.log', files: 'src/**' }],
  ['Don´t use os.path', { text: 'os.path' }],
  ['不要用 os.path', { text: 'os.path' }],
  ['Never use print() for logging', { text: 'print(' }],
  ['`@ts-ignore` is banned', { text: '@ts-ignore' }],
  ['Never run pip install here; use uv', { command: 'pip install' }],
  ['Use `uv pip install`, never `pip install`', { command: 'pip install' }],
  ['We use pnpm, not npm', { command: 'npm' }],
  ['Use pnpm instead of npm.', { command: 'npm' }],
  ['Never use git add .', { command: 'git add .' }],
  ['Never run npm install in this repo', { command: 'npm install' }],
  ['Do not run `make deploy`', { command: 'make deploy' }],
  ['Never force-push', { command: 'git push --force' }],
  ['Never use git commit --no-verify', { command: 'git commit --no-verify' }],
  ['Never edit files in migrations/', { files: 'migrations/**' }],
  ["Don't touch package-lock.json by hand", { files: 'package-lock.json' }],
  ['不要用 pip install，用 uv', { command: 'pip install' }],
  ['nunca hagas git push, lo hago yo', { command: 'git push' }],
  ['no sudo ever', { command: 'sudo' }],
])('"%s" calls for a guard', async ([rule, guard]) =>
  expect(await suggestGuard(rule, undefined, '/')).toEqual(guard),
);

test.for([
  'We deploy from staging',
  'Always run `npm test` before a commit',
  "Don't forget to run `npm test`",
  'Never run git push before the tests pass',
  'Never commit without running `npm test`',
  'Never put secrets in git',
  'Never use python, use python3',
  "Don't run npm install for now",
  'Should we never use os.path?',
  'The API docs are at docs.example.com, not in the wiki',
  'The site is not on example.com',
  'The build does not read config.json',
  'npm install does not work offline',
  "Don't put tests in index.ts",
  'Never name a branch `master`',
  'Avoid global state in python',
  'Never run git push to main',
  'Never run terraform apply in production',
  'Never run pip install outside the venv',
  'Do not run npm test, except in CI',
  "Don't use Node.js streams",
  'Keep answers short, no emoji',
])('"%s" calls for none', async (rule) => expect(await suggestGuard(rule, undefined, '/')).toBeUndefined());

test.for([
  ['We use uv here, never pip', 'cd api && python3 -m pip install requests', 'pip install'],
  ['we use uv in this project', 'pip install requests', 'pip install'],
  ['Always use pnpm', 'npm i left-pad', 'npm install'],
  ['no force pushing', 'git push -f origin topic', 'git push --force'],
  ['Never push to main', 'git add . && git push origin main', 'git push main'],
  ["don't run yarn build", 'yarn build', 'yarn build'],
  ['we use vitest, not jest', 'pnpm jest cart', 'jest'],
  ['never use sudo', 'sudo apt install jq', 'sudo'],
  ['Never rm -rf anything', 'rm -rf build', 'rm -rf'],
  ['Never use --no-verify', 'git commit --no-verify -m wip', 'git commit --no-verify'],
  ['Never use os.path', 'pip install requests', undefined],
  ['Never commit without asking me', 'git commit -m wip', 'git commit'],
  ['Never install anything globally', 'npm i -g tsx', 'npm install --global'],
  ['Never commit secrets', 'git commit -m wip', undefined],
  ['use uv add instead', 'pip install requests', 'pip install'],
  ['No. Use uv pip install', '.venv/bin/pip install -r requirements.txt', 'pip install'],
  ['不要用 pip，用 uv', 'pip install requests', 'pip install'],
  ["Don't install python packages as root", 'python3 -m pip install x', undefined],
  ['no, we use pnpm here', 'npm ci', 'npm ci'],
  ['never use -v, it wipes my database', 'docker compose down -v', 'docker compose down -v'],
  ['never delete the volumes', 'docker compose down -v', 'docker compose down --volumes'],
  ['never use git add .', 'git add .', 'git add .'],
  ['never commit to main', 'git commit -m wip', undefined],
  ["don't run npm install here, wrong directory", 'npm install', undefined],
  ["don't run npm test, I already ran it", 'npm test', undefined],
  ["not that file, don't rm it", 'rm a.txt', undefined],
  ['pip is broken today, try conda', 'pip install x', undefined],
  ['not this time', 'pip install requests', undefined],
  ['Always run the tests first', 'git push', undefined],
  ['wrong package, do not install that one', 'pip install request', undefined],
])('"%s", as the reason for denying %s', async ([reason, command, guard]) =>
  expect((await suggestGuard(reason, { command }, '/'))?.command).toBe(guard),
);

test('a denied edit gives a guard only if that would have stopped it', async () => {
  const edit = { path: 'db/migrations/1.py', added: ['import os.path'] };
  expect(await suggestGuard('never use os.path', edit, '/')).toEqual({ text: 'os.path' });
  expect(await suggestGuard('never touch migrations', edit, '/')).toEqual({ files: 'db/migrations/**' });
  const absolute = { ...edit, path: `/shop/${edit.path}` };
  expect(await suggestGuard("don't touch migrations", absolute, '/shop')).toEqual({
    files: 'db/migrations/**',
  });
  expect(await suggestGuard('never use os.system', edit, '/')).toBeUndefined();
});

test('a rewrite that asks for what the guard stops makes the guard wait for the user', () => {
  const guard = { command: 'pip install' };
  expect(guardAfterRewrite(guard, 'We use pip again')).toEqual({ ...guard, proposed: true });
  expect(guardAfterRewrite({ command: 'git push --force' }, 'Force pushing is fine').proposed).toBe(true);
  expect(guardAfterRewrite({ text: 'os.path' }, 'Use os.path again').proposed).toBe(true);
  expect(guardAfterRewrite(guard, 'pip is no longer banned').proposed).toBe(true);
  expect(guardAfterRewrite(guard, 'Install with poetry')).toEqual(guard);
  expect(guardAfterRewrite(guard, 'Use poetry, never pip')).toEqual(guard);
});
