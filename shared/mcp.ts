// The MCP servers that the agent uses, as the window sees them.
import * as z from 'zod';

export const MCP_FILE = '.mcp.json';

/** A server that was set up in Settings, without the values of its variables or headers. */
export const savedServerSchema = z.object({
  name: z.string().regex(/^[a-z\d][\w-]{0,39}$/i, 'Name the server with up to 40 letters, digits, - and _.'),
  /** A command line or a URL, as it was typed. */
  target: z.string().trim().min(1, 'Give a command or a URL.').max(10_000),
  secretNames: z.array(z.string()),
});
export type SavedServer = z.infer<typeof savedServerSchema>;

export function isUrl(target: string): boolean {
  return /^\s*https?:\/\//i.test(target);
}

export interface ServerStatus {
  name: string;
  state: 'idle' | 'starting' | 'ready' | 'failed';
  tools: number;
  /** Why it failed, and then the end of its standard error. */
  failure?: string;
}

export interface ProjectServers {
  /** Those from Settings, and those of the project's file that the user has agreed to. */
  servers: ServerStatus[];
  /** The file's other entries. `key` stands for exactly what `runs` shows. */
  offers: { name: string; key: string; runs: string; declined: boolean }[];
}
