// The instructions that always apply: the user's own, the project's, and those in Settings.
import { join } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { fairShare, headOf } from './clip.ts';
import { locate, type Place } from './paths.ts';
import { readTextFile, statIfPresent } from './text-file.ts';

const MAX_TOKENS = 30_000;

export interface InstructionSources {
  folder: string;
  home: string;
  settingsText: string;
}

/** The project's instruction file: the one that exists, else where a new one belongs. */
export async function instructionFile(folder: string): Promise<string> {
  for (const name of ['AGENTS.md', 'CLAUDE.md']) {
    const stats = await statIfPresent(join(folder, name)).catch(() => undefined);
    if (stats?.isFile()) return join(folder, name);
  }
  return join(folder, 'AGENTS.md');
}

/** Each source under a heading, the most specific last. One that is too long is cut, and says so. */
export async function readInstructions(
  { folder, home, settingsText }: InstructionSources,
  maxTokens = MAX_TOKENS,
): Promise<string> {
  const personal = join(home, '.zcode', 'AGENTS.md');
  const project = await instructionFile(folder);
  const sources = [
    { name: 'Settings', text: settingsText },
    { name: '~/.zcode/AGENTS.md', text: await textAt({ real: personal, shown: personal }) },
    { name: project.slice(-'AGENTS.md'.length), text: await projectText(folder, project) },
  ]
    .map(({ name, text }) => ({ name, text: text.replace(/\r\n?/g, '\n').trim() }))
    .filter(({ text }) => text);

  const share = fairShare(
    sources.map(({ text }) => text),
    Math.min(maxTokens, MAX_TOKENS),
  );
  return sources.map(({ name, text }) => `## From ${name}\n\n${capped(text, share)}`).join('\n\n');
}

/** A cloned repository could link its instruction file to any file of the user's, and so have that sent out. */
async function projectText(folder: string, file: string): Promise<string> {
  const place = await locate(folder, file).catch(() => undefined);
  if (!place || !(await statIfPresent(file).catch(() => undefined))) return '';
  return place.warning ? '[This file links out of the project. Read it with read_file.]' : textAt(place);
}

async function textAt(place: Place): Promise<string> {
  try {
    return (await readTextFile(place))?.text ?? '';
  } catch (error) {
    return `[Could not be read; tell the user. ${messageOf(error)}]`;
  }
}

function capped(text: string, tokens: number): string {
  const head = headOf(text, tokens);
  if (head === text) return text;
  const lineEnd = head.lastIndexOf('\n');
  const kept = lineEnd > head.length / 2 ? head.slice(0, lineEnd) : head;
  return `${kept}\n[Cut to fit: ${text.length - kept.length} more characters follow line ${kept.split('\n').length}.]`;
}
