import type { Activity } from '../../shared/activity.ts';
import { localDay } from '../platform/clock.ts';
import { outcomeOf, usefulCommand } from '../platform/command.ts';
import { actionOf, onlyLooks } from '../platform/command-purpose.ts';
import { segmentsOf } from '../platform/command-syntax.ts';
import { isProjectPath, oneLine } from '../platform/command-text.ts';
import { findSecret, isSecretFile, redactSecrets } from '../platform/secrets.ts';
import type { Observation } from './observation.ts';
import { functionsIn } from './source/functions.ts';
import { languageOf } from './source/language.ts';
import { librariesIn } from './source/libraries.ts';

type Of<Kind extends Activity['kind']> = Extract<Activity, { kind: Kind }>;
type Dated = Pick<Observation, 'at' | 'day'>;

/** Larger files are data or output, and nobody corrects those by hand. */
export const MAX_FILE_LENGTH = 128 * 1024;
const MAX_EXCERPT = 300;
const MAX_LINE = 200;
const MAX_NAMES = 20;

export function dated(time: Date): Dated {
  return { at: time.toISOString(), day: localDay(time) };
}

export function isObservable(path: string): boolean {
  return isProjectPath(path) && !isSecretFile(path) && !findSecret(path);
}

/** `before` and `after` are whole files with their secrets removed: a part of a key would not be recognised. */
export function editObservation(
  { path, before = '', after }: Of<'edit'>,
  folder: string,
  when: Dated,
): Observation {
  const language = languageOf(path);
  const added = (find: (text: string) => string[]): string[] => {
    const old = new Set(find(before));
    return find(after)
      .filter((name) => !old.has(name) && name.length <= 80)
      .slice(0, MAX_NAMES);
  };
  return {
    kind: 'edit',
    ...when,
    path,
    ...changedLines(before, after),
    language,
    functions: language ? added((text) => functionsIn(text, language)) : [],
    libraries: language ? added((text) => librariesIn(text, { folder, path, language })) : [],
  };
}

function changedLines(before: string, after: string): { before: string; after: string } {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const shared = Math.min(old.length, now.length);
  let start = 0;
  let end = 0;
  while (start < shared && old[start] === now[start]) start++;
  while (start + end < shared && old.at(-1 - end) === now.at(-1 - end)) end++;
  const excerpt = (lines: string[]): string =>
    lines
      .slice(start, lines.length - end)
      .join('\n')
      .slice(0, MAX_EXCERPT);
  return { before: excerpt(old), after: excerpt(now) };
}

export function commandObservation(run: Of<'command'>, when: Dated): Observation | undefined {
  const { line, action } = readCommand(run.command);
  if (action === '') return undefined;
  const useful = usefulCommand(run.command);
  return {
    kind: 'command',
    ...when,
    command: useful?.text ?? line,
    outcome: outcomeOf(run),
    action,
    stem: useful?.stem ?? useful?.text,
    purpose: useful?.purpose,
  };
}

/** Only commands and edits: the subject of a memory tool is text that the user may have wanted forgotten. */
export function denialObservation(
  { tool, subject, reason }: Of<'denied'>,
  when: Dated,
): Observation | undefined {
  const common = {
    kind: 'denied',
    ...when,
    reason: reason ? oneLine(redactSecrets(reason), MAX_LINE) : undefined,
  } as const;
  if (tool === 'run_command') {
    const { line, action } = readCommand(subject);
    return action === '' ? undefined : { ...common, verb: 'run', target: action, subject: line };
  }
  const isEdit = tool === 'edit_file' || tool === 'write_file';
  if (!isEdit || !isProjectPath(subject) || findSecret(subject)) return undefined;
  return { ...common, verb: 'edit', target: subject, subject };
}

/** Stops at a here-document, whose body is a file's content and may be that of `.env`. */
function readCommand(command: string): { line: string; action: string } {
  const [safe = ''] = redactSecrets(command).split('<<');
  const segments = segmentsOf(safe.slice(0, 4_000));
  const actions = new Set(segments.filter((segment) => !onlyLooks(segment)).map(actionOf));
  const action = oneLine([...actions].join(' && '), MAX_LINE);
  const writesSecrets = segments.some(({ words }) =>
    words.some((word) => isSecretFile(word.replace(/^>+|["']/g, ''))),
  );
  return { line: writesSecrets ? action : oneLine(safe, MAX_LINE), action };
}
