import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { Memory } from '../../../shared/memory.ts';
import { withoutSecrets } from '../../memory/open.ts';
import type { Engine } from '../../memory/types.ts';
import { idOf } from '../output.ts';

const URI = 'tacit://memory/index';
const mimeType = 'text/markdown';

/** Made from the memories, since MEMORY.md itself may hold private comments and lines that are out of date. */
export function registerIndex(server: McpServer, engine: Engine): void {
  const about = { title: 'Memory index', description: 'One line for each memory, with its id.', mimeType };
  server.registerResource('index', URI, about, async () => {
    await engine.refresh();
    return {
      contents: [{ uri: URI, mimeType, text: engine.all().map(withoutSecrets).map(indexLine).join('') }],
    };
  });
}

function indexLine(memory: Memory): string {
  const line = `- ${memory.summary} (${memory.type}, id: ${idOf(memory)})`;
  return `${line.replace(/\s+/g, ' ')}\n`;
}
