import type { Memory, MemoryChange, MemoryType } from '../../shared/memory.ts';
import type { AgentId } from '../../shared/other-agents.ts';
import { contentWords } from '../memory/open.ts';
import type { Engine, ProjectMemory } from '../memory/types.ts';
import { readHeard } from './hook/heard.ts';

export interface Caller {
  project: ProjectMemory;
  engine: Engine;
  /** Named by the server's entry in a connected agent's settings. */
  agent?: AgentId;
}

/**
 * Another agent's `remember` call, through the same checks as that of Tacit's own agent. It is saved if it
 * quotes a prompt that a hook saw in this project, and otherwise waits for approval.
 */
export async function rememberQuoted(
  { project, engine, agent }: Caller,
  { content, type = 'project', quote = content }: { content: string; type?: MemoryType; quote?: string },
): Promise<{ action: MemoryChange['action']; saved?: Memory }> {
  const prompts = await readHeard(project, ({ speaker }) => speaker === 'user');
  // This only finds the likely prompt. The checks decide whether the quote is in it.
  const quoted = contentWords(quote).join(' ');
  const prompt = prompts.findLast(({ text }) => contentWords(text).join(' ').includes(quoted));
  await project.create();
  const { action, ref } = await engine.extraction.suggest(
    { action: 'add', type, content, quote },
    {
      user: prompt?.text ?? '',
      assistant: '',
      startedAt: prompt?.at ?? new Date().toISOString(),
      chatId: prompt?.chatId ?? (agent && `${agent}:`),
    },
  );
  return { action, saved: ref && engine.get(ref) };
}
