// The servers' tools as the model sees them: their names, which of them fit, and their results.
import { createHash } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { IMAGE_TYPES } from '../../../shared/parts.ts';
import { estimateTokens } from '../../../shared/tokens.ts';
import { IMAGE_TOKENS } from '../budget.ts';
import { headOf, shorten } from '../clip.ts';
import type { Tool, ToolContext, ToolResult } from '../tools/tool.ts';
import type { ServerTool } from './connection.ts';
import type { McpServer } from './server.ts';
import type { McpServers } from './servers.ts';

/** OpenAI takes names of 64 characters, and 128 tools in all. */
const MAX_NAME_LENGTH = 64;
const MAX_TOOLS = 100;
const SHARE_OF_WINDOW = 0.2;
const DESCRIPTION_TOKENS = 600;
const LEAST_TEXT_TOKENS = 150;
const ONE_LINE_LENGTH = 80;

/** Starts the servers that have not been. `notices` tell the user which tools the model is not given. */
export async function offeredTools(
  mcp: McpServers,
  window: number,
): Promise<{ tools: Tool[]; notices: string[] }> {
  await Promise.all(mcp.current().map((server) => server.wake()));
  const notices = mcp.current().flatMap((server) => {
    const { name, state, tools, failure } = server.status();
    if (tools > 0 || state === 'ready') return [];
    return failure
      ? `MCP: ${name} is not in use. ${failure}`
      : `MCP: ${name} is still starting. Its tools are added when it is ready.`;
  });

  const all = toolsOf(mcp);
  const tools: Tool[] = [];
  let room = window * SHARE_OF_WINDOW;
  // The servers take turns, so that one with hundreds of tools does not crowd out the others.
  for (const { tool } of all.toSorted((a, b) => a.position - b.position)) {
    const size = estimateTokens(JSON.stringify(tool.spec));
    if (size > room || tools.length === MAX_TOOLS) continue;
    room -= size;
    tools.push(tool);
  }
  const leftOut = all.filter(({ tool }) => !tools.includes(tool));
  if (leftOut.length > 0) {
    const names = [...new Set(leftOut.map(({ server }) => server))].join(', ');
    const why =
      tools.length === MAX_TOOLS
        ? `a request takes ${MAX_TOOLS} at most`
        : "this model's window is too small";
    notices.push(
      `Left out ${leftOut.length} of ${all.length} MCP tools (of ${names}): ${why}. Use fewer servers.`,
    );
  }
  // Providers cache only a prefix that is identical, and a server may list its tools in any order.
  return { tools: tools.sort((a, b) => (a.spec.name < b.spec.name ? -1 : 1)), notices };
}

/** Every known tool, with its position among its server's. A name that is too long or not unique ends in a hash. */
export function toolsOf(mcp: McpServers): { tool: Tool; server: string; position: number }[] {
  const listed = mcp.current().flatMap((server) =>
    server.tools
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map((tool, position) => {
        const plain = `mcp__${server.config.name}__${tool.name}`.replace(/[^\w-]/g, '_');
        return { server, tool, position, plain };
      }),
  );
  const byName = groupBy(listed, ({ plain }) => plain);
  return listed.map(({ server, tool, position, plain }) => {
    const hash = createHash('sha256').update(`${server.config.name}\0${tool.name}`).digest('hex').slice(0, 8);
    const fits = plain.length <= MAX_NAME_LENGTH && byName.get(plain)?.length === 1;
    const name = fits ? plain : `${plain.slice(0, MAX_NAME_LENGTH - hash.length - 1)}_${hash}`;
    return { tool: asTool(name, tool, server, mcp), server: server.config.name, position };
  });
}

function asTool(name: string, tool: ServerTool, server: McpServer, mcp: McpServers): Tool {
  // Providers refuse a whole request for one schema that is not a plain object at its top. The server still checks.
  const { $schema, anyOf, oneOf, allOf, not, ...schema } = tool.inputSchema;
  const parameters = { properties: {}, ...schema, type: 'object' };
  return {
    spec: { name, description: headOf(tool.description, DESCRIPTION_TOKENS), parameters },
    prepare: (args) => ({
      subject: JSON.stringify(args, null, JSON.stringify(args).length > ONE_LINE_LENGTH ? 2 : 0),
      async run({ permit, signal, cap, images }) {
        await permit({ kind: 'mcp', server: server.config.name, tool: tool.name });
        if (!mcp.current().includes(server))
          throw new TacitError(
            'closed',
            `The MCP server ${server.config.name} was changed or removed meanwhile.`,
          );
        return resultOf(await server.call(tool.name, args, signal), { cap, images });
      },
    }),
  };
}

async function resultOf(
  { content, structuredContent, isError }: CallToolResult,
  { cap, images: chatImages }: Pick<ToolContext, 'cap' | 'images'>,
): Promise<ToolResult> {
  const images: string[] = [];
  async function attach(data: string, mimeType = 'unknown type'): Promise<string> {
    if (!IMAGE_TYPES.some((type) => type === mimeType))
      return `[Left out: data of ${mimeType}, which a model cannot read.]`;
    if ((images.length + 1) * IMAGE_TOKENS > cap - LEAST_TEXT_TOKENS)
      return '[Left out: an image that does not fit in the result.]';
    return chatImages.keep(Buffer.from(data, 'base64'), 'The data').then(
      (id) => `[Image ${images.push(id)}]`,
      (error: unknown) => `[Left out: ${messageOf(error)}]`,
    );
  }

  async function textOf(part: (typeof content)[number]): Promise<string> {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `[Resource ${part.uri}] ${part.description ?? part.name}`;
    if (part.type !== 'resource') return attach(part.data, part.mimeType);
    const { resource } = part;
    const heading = `[Resource ${resource.uri}]\n`;
    if ('text' in resource) return heading + resource.text;
    if (resource.mimeType?.startsWith('text/'))
      return heading + Buffer.from(resource.blob, 'base64').toString();
    return heading + (await attach(resource.blob, resource.mimeType));
  }

  const texts: string[] = [];
  for (const part of content) texts.push(await textOf(part));
  // A server that gives both is meant to repeat the structure in the text.
  if (structuredContent && !content.some(({ type }) => type === 'text'))
    texts.push(JSON.stringify(structuredContent));
  if (isError) texts.unshift('The tool reported an error:');
  const output = shorten(texts.join('\n'), cap - images.length * IMAGE_TOKENS);
  return { output, ...(images.length > 0 && { images }), ...(isError && { status: 'failed' }) };
}
