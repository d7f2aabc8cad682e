import { homedir } from 'node:os';
import { memoriesRoot } from '../../memory/glance.ts';
import { runHook } from '../../other-agents/hook/run.ts';
import { parseJson } from '../../platform/json.ts';

const MAX_INPUT_LENGTH = 32 * 1024 * 1024;
const INPUT_WAIT_MS = 3_000;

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

/** A caller may leave the pipe open, so a whole object ends the input, and so does a long wait. */
function readInput(): Promise<unknown> {
  return new Promise((resolve) => {
    let text = '';
    setTimeout(resolve, INPUT_WAIT_MS);
    process.stdin.setEncoding('utf8').on('end', resolve).on('error', resolve);
    process.stdin.on('data', (chunk: string) => {
      // The rest is still read, or the agent would find its pipe broken.
      if (text.length > MAX_INPUT_LENGTH) return;
      text += chunk;
      const input = chunk.trimEnd().endsWith('}') && parseJson(text.trim());
      if (input) resolve(input);
    });
  });
}
