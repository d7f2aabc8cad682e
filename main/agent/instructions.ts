// The instructions that always apply: those in Settings, the user's own and the project's.
import { join } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { type InstructionFile, readInstructionFiles } from '../platform/instructions/files.ts';
import { scopeOf } from '../platform/instructions/scope.ts';
import { fairShare, headOf } from './clip.ts';
import { readTextFile } from './text-file.ts';

const MAX_TOKENS = 30_000;
/** Any less, and a file would be little but its heading. */
const LEAST_TOKENS_A_FILE = 80;
const PERSONAL_FILE = '~/.zcode/AGENTS.md';

export interface InstructionSources {
  folder: string;
  home: string;
  settingsText: string;
}

/** The most specific last. Rules that wait for a matching file are among them. */
export async function listInstructions({
  folder,
  home,
  settingsText,
}: InstructionSources): Promise<InstructionFile[]> {
  const ofUser = [{ name: 'Settings', text: settingsText }, await personalFile(home)]
    .map((file): InstructionFile => ({ ...file, text: file.text.replace(/\r\n?/g, '\n').trim() }))
    .filter((file) => file.text || file.problem);
  return [...ofUser, ...(await readInstructionFiles(scopeOf(folder)))];
}

/** The text of those that always apply. */
export async function readInstructions(sources: InstructionSources, maxTokens = MAX_TOKENS): Promise<string> {
  const always = (await listInstructions(sources)).filter(({ only }) => !only);
  return textOf(always, Math.min(maxTokens, MAX_TOKENS));
}

async function personalFile(home: string): Promise<InstructionFile> {
  const real = join(home, '.zcode', 'AGENTS.md');
  try {
    return { name: PERSONAL_FILE, text: (await readTextFile({ real, shown: 'it' }))?.text ?? '' };
  } catch (error) {
    return {
      name: PERSONAL_FILE,
      text: '',
      problem: `cannot be read: ${messageOf(error).replace(/\.$/, '')}`,
    };
  }
}

/** Each under a heading. One that is too long is cut, and says so. */
export function textOf(all: readonly InstructionFile[], tokens: number): string {
  const files = all.slice(0, Math.max(1, Math.floor(tokens / LEAST_TOKENS_A_FILE)));
  const share = fairShare(
    files.map(({ text }) => text),
    tokens,
  );
  const sections = files.map(({ name, text, problem }) => {
    const body = problem ? `[Not loaded; tell the user. ${name} ${problem}.]` : capped(text, share);
    return `## From ${name}\n\n${body}`;
  });
  const leftOut = all.length - files.length;
  return [...sections, ...(leftOut > 0 ? [`[${leftOut} more instruction files did not fit.]`] : [])].join(
    '\n\n',
  );
}

function capped(text: string, tokens: number): string {
  const head = headOf(text, tokens);
  if (head === text) return text;
  const lineEnd = head.lastIndexOf('\n');
  const kept = lineEnd > head.length / 2 ? head.slice(0, lineEnd) : head;
  return `${kept}\n[Cut to fit: ${text.length - kept.length} more characters follow line ${kept.split('\n').length}.]`;
}
