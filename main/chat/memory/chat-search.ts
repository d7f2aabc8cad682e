import type { MemoryAccess } from '../../agent/types.ts';
import type { Engine } from '../../memory/types.ts';
import type { Chat } from '../chat.ts';

const MAX_EXCERPTS = 8;
/** An excerpt has some 200 tokens at most, so a result stays within a tenth of the window. */
const WINDOW_PER_EXCERPT = 2_000;

/** The agent's `search_chats`. Made anew for each step, so that a forget reaches the results of earlier calls. */
export async function chatSearch(
  { id: chatId, project, transcript }: Chat,
  { extraction }: Engine,
  window: number,
): Promise<Pick<MemoryAccess, 'searchChats' | 'excerptsFor'>> {
  const index = await project.host.chats?.();
  if (!index) return {};
  const hasResults = transcript.items().some((item) => item.kind === 'tool' && item.passages?.length);
  const forgets = hasResults ? await extraction.forgets() : undefined;
  return {
    async searchChats(query) {
      const limit = Math.min(MAX_EXCERPTS, Math.ceil(window / WINDOW_PER_EXCERPT));
      const passages = await index.findForModel(query, {
        chatId,
        limit,
        forgets: await extraction.forgets(),
      });
      const output = passages.length > 0 ? `Found ${passages.length}.` : 'No earlier chat matches.';
      return { output, passages };
    },
    excerptsFor: ({ passages = [], subject }) =>
      (forgets && index.render(passages, subject, forgets)) || 'They are no longer available.',
  };
}
