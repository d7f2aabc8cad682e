import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { MEMORY_TYPES } from '../../../shared/memory.ts';
import type { Memory, MemoryHandle } from '../../memory/library/types.ts';

const READS = { readOnlyHint: true, openWorldHint: false };
const ADDS = { destructiveHint: false, idempotentHint: true, openWorldHint: false };
const ERASES = { destructiveHint: true, openWorldHint: false };

const names = z.array(z.string());
const limit = z.int().min(1).optional().describe('How many to return at most');
const task = z.string().describe('What was attempted');
const tools = names.optional().describe('The tools that were used; they become tags');

/** The SDK turns what a handler throws into a tool error, which the calling model reads. */
export function registerTools(server: McpServer, memory: MemoryHandle): void {
  registerChanges(server, memory);
  registerQueries(server, memory);
}

function registerChanges(server: McpServer, memory: MemoryHandle): void {
  server.registerTool(
    'remember',
    {
      description: 'Save one short fact that will matter in later work on this project. Secrets are refused.',
      inputSchema: {
        content: z.string().describe('The fact, complete in itself'),
        type: z
          .enum(MEMORY_TYPES)
          .optional()
          .describe('Who the user is, how to work, the project, or a pointer elsewhere'),
        tags: names.optional(),
      },
      annotations: ADDS,
    },
    async ({ content, ...options }) => objectResult(await memory.remember(content, options)),
  );
  server.registerTool(
    'forget',
    {
      description:
        'Erase one memory for good. If the query is unclear, nothing is erased and candidates are returned.',
      inputSchema: { query: z.string().describe('Words of the memory, or its id') },
      annotations: ERASES,
    },
    async ({ query }) => objectResult(await memory.forget(query)),
  );
  server.registerTool(
    'remember_success',
    {
      description: 'Record an approach that worked.',
      inputSchema: { task, tools, result: z.string().optional() },
      annotations: ADDS,
    },
    async (call) => objectResult(await memory.rememberSuccess(call.task, call.tools, call.result)),
  );
  server.registerTool(
    'remember_failure',
    {
      description: 'Record an approach that failed, so that it is not tried again.',
      inputSchema: { task, error: z.string(), tools },
      annotations: ADDS,
    },
    async (call) => objectResult(await memory.rememberFailure(call.task, call.error, call.tools)),
  );
}

function registerQueries(server: McpServer, memory: MemoryHandle): void {
  server.registerTool(
    'recall',
    {
      description: 'Find the memories that bear on a question or a task, best first.',
      inputSchema: { query: z.string(), limit },
      annotations: READS,
    },
    async (call) => listResult(await memory.recallSimilar(call.query, call.limit)),
  );
  server.registerTool(
    'list_memories',
    { description: 'List every memory. In a large project, prefer recall.', annotations: READS },
    async () => listResult(await memory.list()),
  );
  server.registerTool(
    'recall_by_tags',
    {
      description: 'List the memories that have any of the tags, such as "success" or "failure".',
      inputSchema: { tags: names, limit },
      annotations: READS,
    },
    async (call) => listResult(await memory.recallByTags(call.tags, call.limit)),
  );
  server.registerTool(
    'memory_recent',
    { description: 'List the newest memories.', inputSchema: { limit }, annotations: READS },
    async (call) => listResult(await memory.memoryRecent(call.limit)),
  );
}

function objectResult(result: object): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: { ...result } };
}

/** The text is the array that the library gives. Structured content has to be an object. */
function listResult(memories: Memory[]): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(memories) }], structuredContent: { memories } };
}
