import { expect, test } from 'vitest';
import { chosenPrefixes, suggestPrefix } from './prefixes.ts';

test.each([
  ['npm test -- -u', 'npm test'],
  ['npm run build --watch', 'npm run build'],
  ['npx vitest run a.test.ts', 'npx vitest'],
  ['python3.12 -m pytest -x', 'python3.12 -m pytest'],
  ['uv run python check.py -v', 'uv run python check.py'],
  ['node --test a.js', 'node --test'],
  ['make lint -j4', 'make lint'],
  ['pytest tests/a.py', 'pytest'],
  ['./gradlew test', './gradlew test'],
])('%s is offered as %s', (command, prefix) => {
  expect(suggestPrefix(command.split(' '))).toBe(prefix);
});

test.each([
  ...[
    'node -e 1',
    '/usr/bin/python3 -c x',
    'bash -c ls',
    'sh',
    'npx -y x',
    'uv run python -c x',
    'git -c a=b log',
  ],
  ...[
    'sudo make',
    'env A=1 make',
    'timeout 5 make',
    'xargs ls',
    'find . -delete',
    'git diff --output=x',
    'rm -r a',
  ],
])('%s has no prefix', (command) => {
  expect(suggestPrefix(command.split(' '))).toBeUndefined();
});

test.each([
  ['npm', /would let anything run/],
  ['npm run', /would let anything run/],
  ['npm run bu', /not how this command starts/],
  ['make', /not how this command starts/],
  ['', /not how this command starts/],
])('the edited prefix %j is refused', (edited, fault) => {
  const request = { prefixes: [{ words: ['npm', 'run', 'build'], prefix: 'npm run build' }] };
  expect(() => chosenPrefixes(request, { choice: 'always', prefixes: [edited] })).toThrow(fault);
});
