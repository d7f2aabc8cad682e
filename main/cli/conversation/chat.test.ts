import { expect, test } from 'vitest';
import { approvalQuestion } from './chat.ts';

test('the question says when a command will outlive the turn', () => {
  const question = (args) =>
    approvalQuestion({ name: 'run_command', subject: 'npm start', arguments: JSON.stringify(args) });
  expect(question({ background: true })).toContain('in the background');
  expect(question({})).not.toContain('background');
});
