// The memory tools. They decide nothing: the checks and the receipts are the app's.
import * as z from 'zod';
import { MEMORY_TYPES } from '../../../shared/memory.ts';
import { Denial } from '../permissions/ruling.ts';
import type { MemoryAccess } from '../types.ts';
import { defineTool, type Tool, type ToolContext } from './tool.ts';

export const MEMORY_IS_OFF = 'Memory is off in this chat. Nothing was saved, erased or looked up.';

const byQuery = z.object({ query: z.string().trim().min(1) });

export const MEMORY_TOOLS: readonly Tool[] = [
  defineTool({
    name: 'remember',
    description:
      "Save a lasting fact when the user asks you to. quote is the user's exact words for it. To propose your own finding, give evidence instead: a line of tool output.",
    schema: z.object({
      content: z.string().trim().min(1),
      type: z.enum(MEMORY_TYPES).default('project'),
      // With no quote the fact rests on nothing, so it waits for approval.
      quote: z.string().default(''),
      evidence: z.string().optional(),
    }),
    subject: ({ content }) => content,
    run: async (call, context) => (await memoryOf(context)).remember(call),
  }),
  defineTool({
    name: 'forget',
    description: 'Erase a saved fact when the user asks you to.',
    schema: byQuery,
    subject: ({ query }) => query,
    run: async ({ query }, context) => (await memoryOf(context)).forget(query),
  }),
  defineTool({
    name: 'recall',
    description: 'Search the facts saved in earlier chats.',
    schema: byQuery,
    subject: ({ query }) => query,
    run: async ({ query }, context) => (await memoryOf(context)).recall(query),
  }),
];

export const searchChatsTool = defineTool({
  name: 'search_chats',
  description: "Search this project's earlier chats by keywords, for what was said or decided.",
  schema: byQuery,
  subject: ({ query }) => query,
  run: async ({ query }, context) =>
    (await memoryOf(context)).searchChats?.(query) ?? {
      status: 'failed',
      output: 'No chats are stored here.',
    },
});

export function isMemoryTool(name: string): boolean {
  return [...MEMORY_TOOLS, searchChatsTool].some((tool) => tool.spec.name === name);
}

async function memoryOf(context: ToolContext): Promise<MemoryAccess> {
  const memory = await context.memory();
  if (!memory) throw new Denial(MEMORY_IS_OFF);
  return memory;
}
