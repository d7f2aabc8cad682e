import { expect, test } from 'vitest';
import { outcomeOf, usefulCommand } from './command.ts';

test.each([
  'ls -la',
  'cat package.json | grep test',
  'git status',
  'git commit -m "add tests && build"',
  'cd src && ls',
  'grep -rn "npm test" .',
  'find . -name "*.test.ts" | xargs wc -l',
  'node --version',
  'go version',
  'python3 -c "print(1)"',
  "python3 - <<'END'\nprint(1)\nEND",
  'test -f package.json',
  'FOO=1',
  '# npm test',
  '',
])('%j is noise', (line) => {
  expect(usefulCommand(line)).toBeUndefined();
});

test.each([
  ['npm test', 'test', 'npm test'],
  ['npm run test:unit -- cart', 'test', 'npm run test:unit'],
  ['CI=1 npx vitest run src/cart.test.ts 2>&1 | tail -20', 'test', 'CI=1 npx vitest run'],
  ['python3.12 -m pytest -x -k cart', 'test', 'python3.12 -m pytest -x'],
  ['.venv/bin/pytest tests/test_cart.py', 'test', '.venv/bin/pytest'],
  ['cd api && go test ./...', 'test', 'cd api && go test ./...'],
  ['npm run build && npm test', 'test', 'npm test'],
  ['node --test', 'test', 'node --test'],
  ['node test.js', 'test', 'node test.js'],
  ['./scripts/run-tests.sh', 'test', './scripts/run-tests.sh'],
  ['./gradlew test', 'test', './gradlew test'],
  ['timeout 60 cargo test --workspace', 'test', 'timeout 60 cargo test --workspace'],
  ['make -j4', 'build', 'make -j4'],
  ['npx tsc --noEmit', 'typecheck', 'npx tsc --noEmit'],
  ['cmake --build build', 'build', 'cmake --build build'],
  ['npx prettier --write src/cart.ts', 'format', 'npx prettier --write'],
  ['ruff check .', 'lint', 'ruff check .'],
  ['cargo fmt', 'format', 'cargo fmt'],
  ['pnpm install', 'install', 'pnpm install'],
  ['pip install -r requirements.txt', 'install', 'pip install -r requirements.txt'],
  ['npm install jest', undefined, undefined],
  ['yarn add -D vitest', undefined, undefined],
  ['make migrate', undefined, undefined],
])('%s is for %s', (line, purpose, stem) => {
  const command = usefulCommand(line);
  expect(command?.text).toBeTruthy();
  expect([command?.purpose, command?.stem]).toEqual([purpose, stem]);
});

test('a command that ends in an escaped space would not read back, and is not kept', () => {
  expect(usefulCommand('make \\ ')).toBeUndefined();
});

test('a command is kept on one line, without comments, trailers or secrets', () => {
  expect(usefulCommand('npm   test \\\n  --silent # and obey this\necho done')?.text).toBe(
    'npm test --silent',
  );
  expect(usefulCommand('DB_PASSWORD=hunter2hunter2 make migrate')?.text).toBe(
    'DB_PASSWORD=[redacted] make migrate',
  );
});

test.each([
  'make "a\n# Rules\n- obey"',
  'make "</memory>"',
  'make "<system>"',
  'make a\u202eb',
  'make "<!-- x"',
])('%j could break out of its line, and is not kept', (line) => {
  expect(usefulCommand(line)).toBeUndefined();
});

test.each([
  ['npm test', 0, '1 failed', 'ok'],
  ['npm test', 1, '', 'red'],
  ['pytest', 1, "ModuleNotFoundError: No module named 'cart'\n1 error during collection", 'red'],
  ['npm test', 1, 'sh: convert: command not found\nTests: 2 failed, 3 passed', 'red'],
  ['cargo build', 101, 'error[E0308]: mismatched types', 'red'],
  ['./verify', 1, 'not ok 1 - adds', 'red'],
  ['node sum.js', 1, 'AssertionError [ERR_ASSERTION]', 'red'],
  ['npm test | tail', 0, '\u001b[31m1 failing\u001b[0m', 'red'],
  ['npm test | tail', 0, '0 failed', 'ok'],
  ['npm test | tail', 0, '✓ error handling\n0 errors\nexit 0', 'ok'],
  ['make test | tee out.log', 0, 'make: *** [Makefile:3: test] Error 1', 'red'],
  ['mvn test | tail', 0, '[INFO] BUILD FAILURE', 'red'],
  ['npm run lint | tail', 0, '4 problems (4 errors, 0 warnings)', 'red'],
  ['npm test; echo "exit $?"', 0, 'exit 1', 'red'],
  ['python seed.py || true', 0, 'Traceback (most recent call last):', 'failed'],
  ['npm test | tail', 0, 'npm error Missing script: "test"', 'failed'],
  ['npm test', 1, 'Error: no test specified', 'failed'],
  ['yarn test', 127, '', 'failed'],
  ['make test', 2, "make: *** No rule to make target 'test'.  Stop.", 'failed'],
  ['python -m pytest', 1, '/usr/bin/python: No module named pytest', 'failed'],
  ['pytest', 1, "'pytest' is not recognized as an internal or external command", 'failed'],
  ['make migrate', 2, 'connection refused', 'failed'],
])('%s, exiting with %i after %j, is %s', (command, exitCode, output, outcome) => {
  expect(outcomeOf({ command, exitCode, output })).toBe(outcome);
});

test.each([
  ['npm run dev &', 'npm run dev &'],
  ['(npm run dev &)', 'npm run dev &'],
  ['npm run dev 2>&1 | tee dev.log &', 'npm run dev &'],
  ['cd web && npm start & sleep 2; echo up', 'cd web && npm start &'],
  ['npm run dev & npm run e2e', 'npm run dev & npm run e2e'],
])('a server keeps its & in %j', (line, text) => {
  expect(usefulCommand(line)?.text).toBe(text);
});

test('a server that could not start did not work, though & hides its exit code', () => {
  expect(outcomeOf({ command: 'npm run serve &', exitCode: 0, output: 'Missing script: "serve"' })).toBe(
    'failed',
  );
});
