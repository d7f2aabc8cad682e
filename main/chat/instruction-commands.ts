// `/instructions` and `/init`.
import { basename } from 'node:path';
import { listInstructions } from '../agent/instructions.ts';
import { givenWithResults } from '../agent/path-instructions.ts';
import { findSkills } from '../agent/skills.ts';
import type { Chat } from './chat.ts';

const INIT_REQUEST = `Draft an AGENTS.md in the project folder, for coding agents that will work here.

First look at the README, the build and test configuration, CI, and any CLAUDE.md, .cursor/rules, .cursorrules or .github/copilot-instructions.md. Then write down what an agent could not quickly see for itself:
- the commands to install, build, lint and test, also for a single test
- how the code is laid out, in a few lines
- conventions and traps that are particular to this project

Keep it under 60 lines. State only what you saw, with no general advice and no secrets. If AGENTS.md exists, keep what it says, and only add or correct.`;

/** What the model is sent for `/init`. Words after the command are the user's wishes for the draft. */
export function initRequest(text: string): string | undefined {
  const match = /^\/init(?:\s+(.*))?$/is.exec(text.trim());
  return match ? [INIT_REQUEST, match[1]].filter(Boolean).join('\n\n') : undefined;
}

export async function showInstructions({ project, transcript }: Chat): Promise<void> {
  const sources = project.instructionSources();
  const [files, skills] = await Promise.all([listInstructions(sources), findSkills(sources)]);
  const given = new Set(givenWithResults(transcript.items()));
  const usable = files.filter(({ problem }) => !problem);
  const groups: Record<string, string[]> = {
    'Loaded for every message': usable.filter(({ only }) => !only).map(({ name }) => name),
    'Loaded as the agent worked': [...given],
    'Waiting for a matching file': usable.flatMap(({ name, only }) =>
      only && !given.has(name) ? `${name} (${only.globs.join(', ')})` : [],
    ),
    'Not loaded': files.flatMap(({ name, problem }) => (problem ? `${name} ${problem}` : [])),
    'Skills, loaded when needed': skills.map(({ name }) => name),
  };
  const sections = Object.entries(groups)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [`${title}:`, ...lines.map((line) => `• ${line}`)].join('\n'));
  const none = `${basename(project.folder)} has no instruction files. /init drafts an AGENTS.md.`;
  transcript.addNotice('info', sections.join('\n\n') || none);
}
