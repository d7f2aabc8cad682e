import { commitAll } from '../main/platform/testing/folders.ts';
import type { App } from './app.ts';
import { callTool } from './scripted-provider.ts';

export const TEST_COMMAND = 'node --test cart.test.mjs';
export const runTests = callTool('run_command', { command: TEST_COMMAND });
export const editCart = (from: string, to: string) =>
  callTool('edit_file', { path: 'cart.mjs', old_text: from, new_text: to });

/** Makes the project a git repository whose one test fails, because a sum subtracts. */
export function commitRedTest(app: App, files: Record<string, string> = {}) {
  app.write(app.folder, {
    'cart.mjs': 'export const total = (prices) => prices.reduce((sum, price) => sum - price, 0);\n',
    'cart.test.mjs': [
      "import assert from 'node:assert';",
      "import test from 'node:test';",
      "import { total } from './cart.mjs';",
      "test('adds up', () => assert.equal(total([1, 2]), 3));\n",
    ].join('\n'),
    ...files,
  });
  commitAll(app.folder);
}
