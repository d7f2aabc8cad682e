// Tacit's entries in another agent's settings: the hooks, and the MCP server in JSON or in TOML.
import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, getNodeValue, type Node } from 'jsonc-parser';
import { parse, stringify, TomlError } from 'smol-toml';
import type { ChangedFile } from '../records.ts';
import { append, emptiesAt, remove, restoreEmpties, treeOf } from './json-edits.ts';

/** How Tacit is started in an agent's settings. The script with `--agent` marks an entry as Tacit's. */
export interface Launch {
  hookCommand: string;
  server: { command: string; args: string[]; env?: Record<string, string> };
}

/** One kind of entry in one kind of file. Each call throws the reason if the text cannot be used. */
export interface Entries {
  /** What a new file starts from. */
  empty: string;
  /** Tacit's entries as values, so that formatting does not count. */
  read(text: string): unknown[];
  add(text: string, launch: Launch): { text: string; empties?: ChangedFile['empties'] };
  remove(text: string, empties: ChangedFile['empties']): string;
}

/** In seconds. A hook gives up well before it. */
const HOOK_TIMEOUT = 10;
const EVENTS: Record<string, { matcher?: string; timeout?: number }> = {
  SessionStart: {},
  UserPromptSubmit: {},
  PreToolUse: { matcher: 'Bash|Edit|Write|MultiEdit|NotebookEdit|apply_patch' },
  Stop: {},
  // The user is waiting to leave.
  SessionEnd: { timeout: 3 },
};
const OWN_COMMAND = /cli\.cjs['"]? hook --agent /;

const isOwnServer = (server: unknown): boolean =>
  /cli\.cjs","mcp","--agent"/.test(JSON.stringify(server ?? null));

/** Less what the agent adds to Tacit's server, such as the user's approvals, which connecting again must keep. */
function launchIn(server: unknown): unknown {
  const { command, args, env }: Partial<Launch['server']> = Object(server);
  return [command, args, env?.ZCODE_STORAGE_DIR];
}

function jsonEntries(
  paths: string[][],
  find: (tree: Node) => Node[],
  add: (text: string, launch: Launch) => string,
  compared = (entry: unknown): unknown => entry,
): Entries {
  function removeAll(text: string): string {
    const [node] = find(treeOf(text));
    return node ? removeAll(remove(text, node)) : text;
  }
  return {
    empty: '{}\n',
    read: (text) => find(treeOf(text)).map(getNodeValue).map(compared),
    add: (text, launch) => ({ text: add(text, launch), empties: emptiesAt(text, paths) }),
    remove: (text, empties) => restoreEmpties(removeAll(text), paths, empties),
  };
}

/** A whole group, or only Tacit's hook where the user has put one of their own beside it. */
function ownHooksIn(group: Node): Node[] {
  const hooks = findNodeAtLocation(group, ['hooks'])?.children ?? [];
  const own = hooks.filter((hook) => OWN_COMMAND.test(findNodeAtLocation(hook, ['command'])?.value));
  return own.length > 0 && own.length === hooks.length ? [group] : own;
}

export const hooks = jsonEntries(
  [...Object.keys(EVENTS).map((event) => ['hooks', event]), ['hooks'], []],
  (tree) =>
    Object.keys(EVENTS)
      .flatMap((event) => findNodeAtLocation(tree, ['hooks', event])?.children ?? [])
      .flatMap(ownHooksIn),
  (text, { hookCommand: command }) =>
    Object.entries(EVENTS).reduce((current, [event, { timeout = HOOK_TIMEOUT, ...group }]) => {
      const hook = { type: 'command', command, timeout };
      return append(current, ['hooks', event], { ...group, hooks: [hook] });
    }, text),
);

const serverIn = (tree: Node): Node | undefined => findNodeAtLocation(tree, ['mcpServers', 'tacit']);

/** A server that the user named `tacit` themselves is left as it is, here and in TOML. */
export const jsonServer = jsonEntries(
  [['mcpServers'], []],
  (tree) => [serverIn(tree) ?? []].flat().filter((node) => isOwnServer(getNodeValue(node))),
  (text, { server }) => (serverIn(treeOf(text)) ? text : append(text, ['mcpServers'], server, 'tacit')),
  launchIn,
);

/** The file's `tacit` server, and everything else in it. */
function readToml(text: string): { server: unknown; rest: unknown } {
  try {
    const { mcp_servers: servers, ...settings } = parse(text, { integersAsBigInt: 'asNeeded' });
    const { tacit, ...others }: Record<string, unknown> = Object(servers);
    return { server: tacit, rest: [settings, others] };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The parser's own message quotes the lines around the fault, which may hold a key.
    throw new Error(`it is not valid TOML (line ${error.line})`);
  }
}

/** TOML is edited as lines, so the parser confirms that the server came or went, and nothing else. */
function checkedToml(before: string, after: string): string {
  try {
    const [old, edited] = [readToml(before), readToml(after)];
    if (isDeepStrictEqual(old.rest, edited.rest) && !(old.server && edited.server)) return after;
  } catch {
    // `before` has been parsed already, so it is the edit that does not fit.
  }
  throw new Error('its MCP servers are not written as [mcp_servers.<name>] tables');
}

/** The table, its subtables and the blank line before each, up to the comments that lead the next table. */
const OWN_TABLE =
  /(?:^|(?:\r?\n){1,2})[ \t]*\[mcp_servers\.["']?tacit["']?[\].].*(?:(?:\r?\n[ \t]*(?:#.*)?)*\r?\n[ \t]*[^\s[#].*)*/g;

export const tomlServer: Entries = {
  empty: '',
  read: (text) => [readToml(text).server].filter(isOwnServer).map(launchIn),
  add(text, { server }) {
    if (readToml(text).server) return { text };
    const table = stringify({ mcp_servers: { tacit: server } }).trim();
    const [, body = '', end = ''] = /^(.*?)(\r?\n)?$/s.exec(text) ?? [];
    const added = (text ? `\n\n${table}` : `${table}\n`).replaceAll(
      '\n',
      text.includes('\r\n') ? '\r\n' : '\n',
    );
    return { text: checkedToml(text, body + added + end) };
  },
  remove: (text) => checkedToml(text, text.replace(OWN_TABLE, '')),
};
