import type { Memory, MemoryChange, MemoryType } from '../../shared/memory.ts';
import type { AgentId } from '../../shared/other-agents.ts';
import { contentWords } from '../memory/open.ts';
import { withEngine } from './engine.ts';
import { readHeard } from './hook/heard.ts';
import { readRecord } from './records.ts';

export interface Caller {
  folder: string;
  root: string;
  /** Named by the server's entry in a connected agent's settings. */
  agent?: AgentId;
}

/**
 * Another agent's `remember` call, through the same checks as that of Tacit's own agent. It is saved if it
 * quotes a prompt that a hook saw in this project, and otherwise waits for approval.
 */
export async function rememberQuoted(
  { agent, ...place }: Caller,
  { content, type = 'project', quote = content }: { content: string; type?: MemoryType; quote?: string },
): Promise<{ action: MemoryChange['action']; saved?: Memory }> {
  const record = agent && (await readRecord(place.root, agent));
  return withEngine(place, { askFirst: () => record?.saveMode === 'ask-first' }, async (engine, project) => {
    const prompts = await readHeard(project, ({ speaker }) => speaker === 'user');
    // This only finds the likely prompt. The checks decide whether the quote is in it.
    const quoted = contentWords(quote).join(' ');
    const prompt = prompts.findLast(({ text }) => contentWords(text).join(' ').includes(quoted));
    const { text = '', at = new Date().toISOString(), chatId = agent && `${agent}:` } = prompt ?? {};
    await project.create();
    const turn = { user: text, assistant: '', startedAt: at, chatId };
    const { action, ref } = await engine.extraction.suggest({ action: 'add', type, content, quote }, turn);
    return { action, saved: ref && engine.get(ref) };
  });
}
