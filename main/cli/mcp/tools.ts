import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { MEMORY_TYPES } from '../../../shared/memory.ts';
import type { Memory, MemoryHandle, RememberResult } from '../../memory/library/types.ts';
import { withoutSecrets } from '../../memory/open.ts';
import { type Caller, rememberQuoted } from '../../other-agents/quoted-remember.ts';

const READS = { readOnlyHint: true, openWorldHint: false };
const ADDS = { destructiveHint: false, idempotentHint: true, openWorldHint: false };
const ERASES = { destructiveHint: true, openWorldHint: false };

/** Some clients send `null` for an argument that they leave out. The schema that they are shown stays plain. */
function optional<T extends z.ZodType>(schema: T): z.ZodType<z.output<T> | undefined> {
  return z.preprocess((value) => value ?? undefined, schema.optional()).optional();
}

const names = z.array(z.string());
const limit = optional(z.int().min(1)).describe('How many to return at most');
const task = z.string().describe('What was attempted');
const tools = optional(names).describe('The tools that were used; they become tags');

/** The SDK turns what a handler throws into a tool error, which the calling model reads. */
export function registerChanges(server: McpServer, memory: MemoryHandle, caller: Caller): void {
  async function checked(
    fact: Parameters<typeof rememberQuoted>[1],
    tags?: string[],
  ): Promise<CallToolResult> {
    const { action, saved } = await rememberQuoted(caller, fact);
    if (action === 'proposed')
      return objectResult({ status: action, note: 'Not saved: it waits for the user to approve it.' });
    // The text is stored by now, so this only adds the tags, and gives the memory as the library does.
    const result =
      saved && (await memory.remember(saved.content, { type: fact.type, tags, scope: saved.scope }));
    return objectResult({ status: action, memory: result && withoutSecrets(result.memory) });
  }

  /** A connected agent's outcome is its model's own talk, which the user has to approve. */
  const proposed = (...lines: (string | undefined)[]): Promise<CallToolResult> =>
    checked({ content: lines.filter(Boolean).join('\n') });

  server.registerTool(
    'remember',
    {
      description: 'Save one short fact that will matter in later work on this project. Secrets are refused.',
      inputSchema: {
        content: z.string().describe('The fact, complete in itself'),
        type: optional(z.enum(MEMORY_TYPES)).describe(
          'Who the user is, how to work, the project, or a pointer elsewhere',
        ),
        tags: optional(names),
        quote: optional(z.string()).describe("The user's own words that state it, exactly as typed"),
      },
      annotations: ADDS,
    },
    async ({ content, quote, ...options }) => {
      if (!caller.agent && quote === undefined) return savedResult(await memory.remember(content, options));
      return checked({ content, quote, type: options.type }, options.tags);
    },
  );
  server.registerTool(
    'forget',
    {
      description:
        'Erase one memory for good. If the query is unclear, nothing is erased and candidates are returned.',
      inputSchema: { query: z.string().describe('Words of the memory, or its id') },
      annotations: ERASES,
    },
    async ({ query }) => {
      const { forgotten, candidates, ...rest } = await memory.forget(query);
      return objectResult({
        ...rest,
        forgotten: forgotten.map(withoutSecrets),
        candidates: candidates.map(withoutSecrets),
      });
    },
  );
  server.registerTool(
    'remember_success',
    {
      description: 'Record an approach that worked.',
      inputSchema: { task, tools, result: optional(z.string()) },
      annotations: ADDS,
    },
    async (call) =>
      caller.agent
        ? proposed(`Success: ${call.task}`, call.result)
        : savedResult(await memory.rememberSuccess(call.task, call.tools, call.result)),
  );
  server.registerTool(
    'remember_failure',
    {
      description: 'Record an approach that failed, so that it is not tried again.',
      inputSchema: { task, error: z.string(), tools },
      annotations: ADDS,
    },
    async (call) =>
      caller.agent
        ? proposed(`Failure: ${call.task}`, call.error)
        : savedResult(await memory.rememberFailure(call.task, call.error, call.tools)),
  );
}

export function registerQueries(server: McpServer, memory: MemoryHandle): void {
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

function savedResult(result: RememberResult): CallToolResult {
  return objectResult({ ...result, memory: withoutSecrets(result.memory) });
}

/** The text is the array that the library gives. Structured content has to be an object. */
function listResult(found: Memory[]): CallToolResult {
  const memories = found.map(withoutSecrets);
  return { content: [{ type: 'text', text: JSON.stringify(memories) }], structuredContent: { memories } };
}
