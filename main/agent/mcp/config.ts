// What a server is: from a file in the shape of `.mcp.json`, or from the form in Settings.
import { readFileSync, statSync } from 'node:fs';
import * as z from 'zod';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import { isUrl } from '../../../shared/mcp.ts';

const MAX_FILE_BYTES = 1024 * 1024;
/** `${NAME}`, `${NAME:-default}`, and Cursor's `${env:NAME}`. */
const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

const values = z.record(z.string(), z.string()).default({});
const timeout = z.int().min(1).max(86_400_000).optional();
const stdioEntry = z.object({
  type: z.literal('stdio').optional(),
  command: z.string('it is missing, and so is "url"').min(1),
  args: z.array(z.string()).default([]),
  env: values,
  timeout,
});
const httpEntry = z.object({
  type: z.literal(['http', 'streamable-http'], 'only "stdio" and "http" are supported').optional(),
  url: z.string().min(1),
  headers: values,
  timeout,
});
const fileSchema = z.object({ mcpServers: z.record(z.string(), z.unknown()) });

export type StdioEntry = z.infer<typeof stdioEntry>;
export type HttpEntry = z.infer<typeof httpEntry>;
export type ServerEntry = StdioEntry | HttpEntry;

/** With a `problem`, it is listed as failed and never started. */
export type ServerConfig = { name: string } & ({ entry: ServerEntry; cwd: string } | { problem: string });

/** Throws if the file as a whole will not do. A bad entry becomes a server with a problem. */
export function readServerFile(file: string, cwd: string): ServerConfig[] {
  try {
    const stat = statSync(file, { throwIfNoEntry: false });
    if (!stat) throw new Error('there is no such file');
    // A repository can hold a link to a device that never ends.
    if (!stat.isFile() || stat.size > MAX_FILE_BYTES) throw new Error('it is not a file of at most 1 MB');
    const { data } = fileSchema.safeParse(JSON.parse(readFileSync(file, 'utf8').replace(/^\uFEFF/, '')));
    if (!data) throw new Error('it has no "mcpServers" object');
    return Object.entries(data.mcpServers).map(([name, entry]) => configOf(name, entry, cwd));
  } catch (error) {
    // The parser goes on to quote the text around the fault, which may hold a secret.
    const cause = messageOf(error).replace(/, (\.{3})?".*/s, '');
    const shape = '{ "mcpServers": { "name": { "command": "…" } } }';
    throw new TacitError('invalid-argument', `Could not read ${file}: ${cause}. It should be like ${shape}.`);
  }
}

function configOf(name: string, written: unknown, cwd: string): ServerConfig {
  const isHttp = Object.hasOwn(Object(written), 'url');
  const { data: entry, error } = (isHttp ? httpEntry : stdioEntry).safeParse(written);
  if (entry) return { name, entry, cwd };
  const faults = error.issues.map(({ path, message }) => [...path, message].join(': '));
  return { name, problem: `Its entry is not valid (${faults.join('; ')}).` };
}

/** Fills in the variables. One that is not set and has no default is an error, since a blank token fails obscurely. */
export function expanded(entry: ServerEntry, env: NodeJS.ProcessEnv): ServerEntry {
  const fill = (_: string, name: string, fallback?: string): string => {
    const value = env[name] || (fallback ?? env[name]);
    if (typeof value === 'string') return value;
    throw new TacitError('not-found', `It needs the environment variable ${name}, which is not set.`);
  };
  return JSON.parse(JSON.stringify(entry), (_, value: unknown) =>
    typeof value === 'string' ? value.replace(VARIABLE, fill) : value,
  );
}

/** The entry for what was typed in Settings. No shell reads the command: quotes only keep spaces in a word. */
export function entryOfForm(target: string, secrets: string): ServerEntry {
  if (isUrl(target)) return { url: target, headers: valuesOfForm(secrets) };
  const [command = '', ...args] = (target.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
  return { command, args, env: valuesOfForm(secrets) };
}

/** Lines of `NAME=value` or `Name: value`. */
export function valuesOfForm(text: string): Record<string, string> {
  const pairs = text.split('\n').flatMap((line, at) => {
    const [, name, value = ''] = /^([\w-]+)\s*[=:]\s*(.*)$/.exec(line.trim()) ?? [];
    if (name || !line.trim()) return name ? [[name, value]] : [];
    throw new TacitError('invalid-argument', `Line ${at + 1} should be like NAME=value or Name: value.`);
  });
  return Object.fromEntries(pairs);
}
