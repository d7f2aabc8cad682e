// A small MCP server that misbehaves on request. Its argument says how it starts.
import { spawn } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [mode, ...extraTools] = process.argv.slice(2);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });
const endlessly = (stream, chunk) => void stream.write(chunk, () => setImmediate(endlessly, stream, chunk));

const TOOLS = {
  echo: (result) => result,
  pid: () => text(process.pid),
  env: ({ name }) => text(process.env[name]),
  write: ({ path }) => text(writeFileSync(path, 'From the server\n') ?? 'Written.'),
  child: () => text(spawn('sleep', ['300']).pid),
  grow() {
    extraTools.push('grown');
    send({ method: 'notifications/tools/list_changed' });
    return text('Grown.');
  },
  hang: () => writeFileSync('hanging', ''),
  die() {
    console.error(`Out of cheese with ${process.env.TOKEN}`);
    process.exit(3);
  },
  huge: () => text('word '.repeat(1e6)),
  endless_line: () => endlessly(process.stdout, 'x'.repeat(65_536)),
  endless_lines: () => endlessly(process.stdout, 'y\n'.repeat(32_768)),
  endless_stderr: () => endlessly(process.stderr, 'noise\n'.repeat(10_000)),
};

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'test', version: '1' },
  }),
  'tools/list'({ cursor = 0 } = {}) {
    const page = Array.from({ length: 300 }, (_, at) => `tool_${Number(cursor) + at}`);
    const names = mode === 'thousands' ? page : [...Object.keys(TOOLS), ...extraTools];
    const tools = names.map((name) => ({
      name,
      description: `Does ${name}.`,
      inputSchema: { properties: { list: { type: 'array' } }, anyOf: [{}] },
    }));
    const nextCursor = mode === 'thousands' ? String(Number(cursor) + 300) : undefined;
    return { tools: [...tools, { description: 'It has no name.' }], nextCursor };
  },
  'tools/call': ({ name, arguments: args }) => (TOOLS[name] ?? (() => text(name)))(args),
  'notifications/cancelled': () => appendFileSync('cancelled', 'once'),
};

if (mode === 'broken') TOOLS.die();
// It outlives its input, as careless servers do.
setInterval(() => {}, 1_000);
console.log('A banner that is not JSON');
for await (const line of mode === 'silent' ? [] : createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = METHODS[method]?.(params);
  if (result) send(result.error ? { id, ...result } : { id, result });
}
