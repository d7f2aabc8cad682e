import { homedir } from 'node:os';
import { memoriesRoot } from '../../memory/glance.ts';
import { runHook } from '../../other-agents/hook/run.ts';

const MAX_INPUT_BYTES = 32 * 1024 * 1024;

/** Exit code 2 would block the user's prompt, so this has no wrong usage, and ends with 0 whatever happens. */
export async function hook(): Promise<never> {
  process.on('uncaughtException', () => process.exit(0));
  const option = (name: string): string | undefined =>
    process.argv.find((_, at) => process.argv[at - 1] === name);
  const storage = option('--storage');
  // Through the environment, so that a worker which the hook starts has it too.
  if (storage) process.env.ZCODE_STORAGE_DIR = storage;
  const output = await runHook({
    root: memoriesRoot(process.env, homedir()),
    named: option('--agent'),
    readInput,
  });
  if (output) await new Promise((resolve) => process.stdout.write(`${output}\n`, resolve));
  process.exit(0);
}

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    // The rest is still read, or the agent would find its pipe broken.
    if (size <= MAX_INPUT_BYTES) chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
