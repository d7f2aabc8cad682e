import { fileURLToPath } from 'node:url';

/** The entry of `.mcp.json` that starts the tests' own server. */
export function testServer(...args: string[]) {
  return {
    command: process.execPath,
    args: [fileURLToPath(new URL('server.mjs', import.meta.url)), ...args],
  };
}
