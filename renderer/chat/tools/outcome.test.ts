import { expect, test } from 'vitest';
import { formatDuration, outcomeOf } from './outcome.ts';

test.each([
  ['done', '[Exit code 0.]', {}],
  ['done', 'v24.1.0\n[Exit code 0.]', { detail: 'v24.1.0' }],
  ['done', 'a\nb\nc\n}\n[Exit code 0.]', { detail: '4 lines' }],
  ['done', '# pass 9\n# fail 0\n# duration_ms 40\n[Exit code 0.]', { detail: 'pass 9' }],
  [
    'failed',
    ' Tests  2 failed | 9 passed\n Duration 1s\n[Exit code 1.]',
    { tag: 'Exit 1', detail: 'Tests 2 failed | 9 passed' },
  ],
  [
    'failed',
    'TypeError: no cart\n  at total\n[Exit code 7.]',
    { tag: 'Exit 7', detail: 'TypeError: no cart' },
  ],
  ['failed', 'half\n[Ended by SIGKILL.]', { tag: 'Failed', detail: 'Ended by SIGKILL' }],
  ['done', 'up\n[Running in the background, with id 1.]', { detail: 'In the background' }],
  ['running', 'echo\n[Exit code 3.]', {}],
])('a command that is %s with %j', (status, output, outcome) => {
  expect(outcomeOf({ name: 'run_command', status, output })).toEqual(outcome);
});

test('a failed call says why, and a file that ends like a command is no command', () => {
  expect(outcomeOf({ name: 'edit_file', status: 'failed', output: 'Not found.\nMore' }).detail).toBe(
    'Not found.',
  );
  expect(outcomeOf({ name: 'read_file', status: 'done', output: '[Exit code 1.]' })).toEqual({});
});

test('only a duration worth noticing is shown', () => {
  expect([undefined, 300, 3_400, 119_800].map(formatDuration)).toEqual([
    undefined,
    undefined,
    '3 s',
    '2 min 0 s',
  ]);
});
