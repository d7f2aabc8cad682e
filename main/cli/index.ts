// A hook runs before each prompt and tool call of another agent, so it goes around the parser of the command line.
if (process.argv[2] === 'hook' && !process.argv.includes('--help'))
  void import('./commands/hook.ts').then(({ hook }) => hook());
else void import('./run-program.ts');
