// One conversation with a server, on the official SDK. Loaded only when a server starts.
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  ListRootsRequestSchema,
  McpError,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { messageOf } from '../../../shared/errors.ts';
import { within } from '../../platform/pacing.ts';
import type { ServerEntry } from './config.ts';
import { httpTransport, type Surroundings, stdioTransport } from './transports.ts';

const SILENCE_MS = 60_000;
const LONGEST_CALL_MS = 30 * 60_000;
const GOODBYE_MS = 500;
const MAX_LISTED = 1_000;
const MAX_PAGES = 100;

/** Laxer than the SDK's, for which one odd tool spoils the list. A tool that runs only as a task cannot be called. */
const toolSchema = z.object({
  name: z.string().min(1),
  description: z.string().catch(''),
  inputSchema: z.record(z.string(), z.unknown()).catch({}).transform(withItems),
  execution: z.object({ taskSupport: z.enum(['optional', 'forbidden']).optional() }).nullish(),
});
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export type ServerTool = z.infer<typeof toolSchema>;

export interface Connection {
  open(): Promise<void>;
  /** Rejects when it is stopped, and when the server is broken. A refusal by the server is a result. */
  call(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult>;
  close(): Promise<void>;
}

export function connectionTo(
  entry: ServerEntry,
  { folder, onTools, ...around }: Surroundings & { folder: string; onTools(tools: ServerTool[]): void },
): Connection {
  const transport = 'url' in entry ? httpTransport(entry, around) : stdioTransport(entry, around);
  const client = new Client({ name: 'tacit', version: '1' }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({
    roots: [{ uri: pathToFileURL(folder).href, name: basename(folder) }],
  }));

  async function listTools(): Promise<void> {
    const tools: ServerTool[] = [];
    let cursor: string | undefined;
    for (let pages = 0; pages < MAX_PAGES && tools.length < MAX_LISTED; pages++) {
      const page = await client.request({ method: 'tools/list', params: { cursor } }, pageSchema);
      tools.push(...page.tools.slice(0, MAX_LISTED).flatMap((tool) => toolSchema.safeParse(tool).data ?? []));
      cursor = page.nextCursor ?? undefined;
      if (!cursor) break;
    }
    onTools([...new Map(tools.map((tool) => [tool.name, tool])).values()]);
  }

  let relisting: NodeJS.Timeout | undefined;
  client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    clearTimeout(relisting);
    // If that fails, the earlier list stands.
    relisting = setTimeout(() => listTools().catch(() => {}), 0);
  });

  return {
    async open() {
      try {
        await client.connect(transport, { timeout: SILENCE_MS });
        if (client.getServerCapabilities()?.tools) await listTools();
      } catch (error) {
        throw new Error(causeOf(error, SILENCE_MS));
      }
    },
    async call(name, args, stop) {
      const timeout = entry.timeout ?? SILENCE_MS;
      // The turn's signal also fires at its end, when the SDK would cancel calls that are long done.
      const call = new AbortController();
      const cancel = (): void => call.abort('Stopped by the user.');
      stop.throwIfAborted();
      stop.addEventListener('abort', cancel);
      try {
        return await client.request(
          { method: 'tools/call', params: { name, arguments: args } },
          CallToolResultSchema,
          {
            signal: call.signal,
            timeout,
            // Progress is sent only to a caller that listens for it.
            onprogress: () => {},
            resetTimeoutOnProgress: true,
            maxTotalTimeout: Math.max(timeout, LONGEST_CALL_MS),
          },
        );
      } catch (error) {
        if (error instanceof McpError && client.transport && error.code !== ErrorCode.RequestTimeout)
          return { isError: true, content: [{ type: 'text', text: error.message }] };
        throw new Error(causeOf(error, timeout));
      } finally {
        stop.removeEventListener('abort', cancel);
      }
    },
    async close() {
      if (transport instanceof StreamableHTTPClientTransport)
        await within(
          transport.terminateSession().catch(() => {}),
          GOODBYE_MS,
        );
      await transport.close();
    },
  };
}

/** OpenAI refuses a whole request for one array without `items`. */
function withItems(schema: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(JSON.stringify(schema), (_, part) =>
    part?.type === 'array' ? { items: {}, ...part } : part,
  );
}

function causeOf(error: unknown, timeoutMs: number): string {
  if (error instanceof McpError && error.code === ErrorCode.RequestTimeout)
    return `It did not answer within ${timeoutMs / 1000} s.`;
  if (error instanceof StreamableHTTPError && (error.code === 401 || error.code === 403))
    return `It refused access (HTTP ${error.code}). Check its Authorization header.`;
  if (error instanceof z.core.$ZodError) return 'Its answer was not valid MCP.';
  // Fetch says only "fetch failed", and keeps the reason inside.
  const { cause } = error as { cause?: NodeJS.ErrnoException };
  return cause ? `It could not be reached (${cause.code ?? cause.message}).` : messageOf(error).slice(0, 500);
}
