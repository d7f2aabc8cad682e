import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { STOP_WORDS } from '../../main/memory/text/lexicon.ts';
import { createMiniSearch } from './minisearch.ts';

export interface Contender {
  /** Absent where nothing is stored. */
  save?(text: string): unknown;
  search(message: string): unknown;
  close?(): unknown;
}

interface Database {
  exec(sql: string): void;
  prepare(sql: string): { run(value: string): void; all(value: string): unknown[] };
  close(): void;
}

const PEERS_DIR = join(import.meta.dirname, '../../.cache/bench-peers');
/** libsql is SQLite with prebuilt binaries for Node 20. */
const PEERS = { libsql: '0.5.29', '@modelcontextprotocol/server-memory': '2026.8.31' };
const MCP_SERVER = join(PEERS_DIR, 'node_modules/@modelcontextprotocol/server-memory/dist/index.js');

export function installPeers(): void {
  if (existsSync(MCP_SERVER)) return;
  mkdirSync(PEERS_DIR, { recursive: true });
  writeFileSync(join(PEERS_DIR, 'package.json'), JSON.stringify({ private: true, dependencies: PEERS }));
  execSync('npm install --prefix . --ignore-scripts --no-audit --no-fund', {
    cwd: PEERS_DIR,
    stdio: ['ignore', 2, 2],
  });
}

export async function openPeers(dir: string, facts: string[]): Promise<Record<string, Contender>> {
  const index = createMiniSearch();
  index.addAll(facts.map((text, id) => ({ id, text })));
  return {
    MiniSearch: { search: (message) => index.search(message).slice(0, 5) },
    FTS5: openFts5(join(dir, 'facts.db'), facts),
    'MCP server': await openMcpServer(join(dir, 'memory.jsonl'), facts),
  };
}

/** With SQLite's default journal, and a commit for each save. */
function openFts5(file: string, facts: string[]): Contender {
  const Sqlite = createRequire(join(PEERS_DIR, 'package.json'))('libsql') as new (file: string) => Database;
  const database = new Sqlite(file);
  database.exec("CREATE VIRTUAL TABLE facts USING fts5(text, tokenize = 'porter'); BEGIN");
  const insert = database.prepare('INSERT INTO facts VALUES (?)');
  for (const text of facts) insert.run(text);
  database.exec('COMMIT');
  const select = database.prepare('SELECT text FROM facts WHERE facts MATCH ? ORDER BY rank LIMIT 5');
  return {
    save: (text) => insert.run(text),
    search(message) {
      const words = (message.toLowerCase().match(/\w+/g) ?? []).filter((word) => !STOP_WORDS.has(word));
      return select.all(words.map((word) => `"${word}"`).join(' OR ') || '""');
    },
    close: () => database.close(),
  };
}

async function openMcpServer(file: string, facts: string[]): Promise<Contender> {
  const entityOf = (text: string): object => ({ name: text, entityType: 'fact', observations: [] });
  writeFileSync(file, facts.map((text) => JSON.stringify({ type: 'entity', ...entityOf(text) })).join('\n'));
  const client = new Client({ name: 'bench', version: '1' });
  const env = { MEMORY_FILE_PATH: file };
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [MCP_SERVER], env, stderr: 'ignore' }),
  );
  async function call(name: string, args: Record<string, unknown>): Promise<void> {
    const { isError, content } = await client.callTool({ name, arguments: args });
    if (isError) throw new Error(`The MCP server's ${name} failed: ${JSON.stringify(content)}`);
  }
  return {
    save: (text) => call('create_entities', { entities: [entityOf(text)] }),
    search: (query) => call('search_nodes', { query }),
    close: () => client.close(),
  };
}
