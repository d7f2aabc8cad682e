import { CommanderError } from 'commander';
import { messageOf } from '../../shared/errors.ts';
import { EXIT, UsageError } from './invocation.ts';
import { tell } from './output.ts';
import { createProgram } from './program.ts';
import { withProxy } from './proxy.ts';

globalThis.fetch = withProxy(fetch, process.env);

// A reader that has seen enough, as `head` has, closes the pipe. That is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') process.exit();
  tell(`tacit: Could not write the output: ${error.message}`);
  process.exit(EXIT.failure);
});
process.stderr.on('error', () => undefined);

createProgram((code) => {
  process.exitCode = code;
})
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
    else {
      tell(`tacit: ${messageOf(error)}`);
      process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failure;
    }
  });
