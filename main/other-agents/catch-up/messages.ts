// What the user typed to the other agents in one project.
import { existsSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { AGENT_IDS, AGENT_NAMES, type AgentId } from '../../../shared/other-agents.ts';
import type { EarlierMessage } from '../../memory/extraction/catch-up/types.ts';
import { memoryDirOf } from '../../memory/open.ts';
import { realPath, repositoryOf } from '../../platform/git.ts';
import { AGENTS, type Place } from '../connect/agents.ts';
import { MAX_HEARD_LENGTH } from '../hook/heard.ts';
import { chatIdOf } from '../hook/session.ts';
import { claudePrompts } from './claude-code.ts';
import { codexPrompts } from './codex.ts';
import { MAX_LINE_BYTES } from './lines.ts';
import { Transcripts } from './transcripts.ts';

const READERS = { 'claude-code': claudePrompts, codex: codexPrompts };

/** A folder counts if it shares the project's memory, or lies inside it and is no project of its own. */
async function isOfProject(cwd: string, folder: string): Promise<boolean> {
  if (!isAbsolute(cwd)) return false;
  const memoryDir = await memoryDirOf(cwd);
  if (memoryDir === (await memoryDirOf(folder))) return true;
  const [inner, outer] = [realPath(cwd), realPath(folder)];
  const path = relative(outer, inner);
  if (isAbsolute(path) || path.split(sep)[0] === '..') return false;
  const repository = repositoryOf(inner)?.mainCheckout;
  return repository === repositoryOf(outer)?.mainCheckout && (!!repository || !existsSync(memoryDir));
}

function notesOn(agent: AgentId, transcripts: Transcripts, understood: boolean): string[] {
  const { skipped, failures, hasRecords, dir } = transcripts;
  const kinds = [
    [skipped.damagedLines, 'damaged line', ''],
    [skipped.longLines, 'line', ` of over ${MAX_LINE_BYTES / 1_000_000} MB`],
    [failures.size, 'unreadable file', ` (${[...failures][0]})`],
  ] as const;
  const name = AGENT_NAMES[agent];
  const notes = kinds.flatMap(([amount, thing, detail]) =>
    amount > 0 ? `${name}: skipped ${amount} ${thing}${amount > 1 ? 's' : ''}${detail}.` : [],
  );
  if (hasRecords && !understood)
    notes.unshift(`${name}: no message in ${dir} was understood. Its format may have changed.`);
  return notes;
}

/** Holds one message at a time. Once all are given, `notes` has a sentence for each thing that was skipped. */
export async function* messagesOf(
  folder: string,
  place: Place,
  { notes = [], signal }: { notes?: string[]; signal?: AbortSignal },
): AsyncGenerator<EarlierMessage> {
  const belongs = new Map<string, boolean>();
  for (const agent of AGENT_IDS) {
    const transcripts = new Transcripts(AGENTS[agent].files(place).dir, signal);
    let understood = false;
    for await (const { session, cwd, time, text, sent, previous } of READERS[agent](transcripts)) {
      understood = true;
      if (!belongs.has(cwd)) belongs.set(cwd, await isOfProject(cwd, folder));
      if (belongs.get(cwd) && text.length <= MAX_HEARD_LENGTH)
        yield { chatId: chatIdOf(agent, session), at: new Date(time).toISOString(), text, sent, previous };
    }
    notes.push(...notesOn(agent, transcripts, understood));
  }
}
