import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_LOG_BYTES } from '../main/learning/observation-log.ts';
import { commandObservation, dated, denialObservation, editObservation } from '../main/learning/observe.ts';
import { functionsIn } from '../main/learning/source/functions.ts';
import { isTestCode, languageOf } from '../main/learning/source/language.ts';
import { distPath } from '../main/platform/dist-path.ts';
import { writeAtomic } from '../main/platform/files.ts';

const COMMANDS = [
  'npm test',
  'npx tsc --noEmit',
  'npm run lint',
  'yarn test',
  'git commit -m next',
  'make seed',
];
/** Left for the turns that are measured, so that the log is not cut back in their midst. */
const HEADROOM = 16_000;

/** Tacit's own source, as real code of a usual size. */
function ownSources(): { path: string; text: string }[] {
  const root = distPath('..');
  return ['main', 'renderer', 'shared']
    .flatMap((top) =>
      readdirSync(join(root, top), { recursive: true }).map((path) => `${top}/${path}`.replaceAll('\\', '/')),
    )
    .filter((path) => languageOf(path) && !isTestCode(path))
    .map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));
}

/** Copies of that source, each with its own function names so that every function is still defined once. */
export async function writeRepository(folder: string, count: number): Promise<string> {
  const sources = ownSources();
  const names = new Set(
    sources.flatMap(({ text }) => functionsIn(text, 'TypeScript')).filter((name) => /[A-Z]/.test(name)),
  );
  for (let index = 0; index < count; index++) {
    const copy = Math.floor(index / sources.length);
    const { path = '', text = '' } = sources[index % sources.length] ?? {};
    const renamed = text.replace(/\w+/g, (word) => (names.has(word) ? word + copy : word));
    await writeAtomic(join(folder, `app${copy}`, path), renamed, { sync: false });
  }
  return folder;
}

/** Weeks of edits, commands, corrections and denials, up to the log's limit. */
export async function writeFullLog(dir: string): Promise<string> {
  const sources = ownSources();
  let log = '';
  for (let step = 0, bytes = 0; bytes < MAX_LOG_BYTES - HEADROOM; step++) {
    const when = dated(new Date(Date.now() - (step % 20) * 86_400_000));
    const { path = '', text = '' } = sources[step % sources.length] ?? {};
    const command = COMMANDS[step % COMMANDS.length] ?? '';
    const observations = [
      editObservation({ kind: 'edit', path, after: text }, dir, when),
      commandObservation(
        {
          kind: 'command',
          startedAt: Date.now(),
          command,
          exitCode: command === 'yarn test' ? 127 : 0,
          output: '',
        },
        when,
      ),
      commandObservation(
        {
          kind: 'command',
          startedAt: Date.now(),
          command: `npx vitest run ${path}`,
          exitCode: step % 2,
          output: '',
        },
        when,
      ),
      step % 5 === 0 && { kind: 'correction', ...when, path, from: `old${step % 100}`, to: 'log.info' },
      step % 20 === 0 &&
        denialObservation({ kind: 'denied', tool: 'run_command', subject: 'git push' }, when),
    ];
    const lines = observations.flatMap((each) => (each ? [`${JSON.stringify(each)}\n`] : [])).join('');
    log += lines;
    bytes += Buffer.byteLength(lines);
  }
  const file = join(dir, 'observations.jsonl');
  await writeAtomic(file, log);
  return file;
}
