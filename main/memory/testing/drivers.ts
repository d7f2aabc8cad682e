// The four ways to a project's memory, behind one set of verbs. Each call opens the project anew, as a new
// process would. A refusal is thrown, with the words that the user or the calling model would read.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished, vi } from 'vitest';
import { scene } from '../../chat/testing/scene.ts';
import { commandIn } from '../../cli/testing/command.ts';
import { distPath } from '../../platform/dist-path.ts';
import { openMemory } from '../index.ts';

const textsOf = (memories) => memories.map(({ content }) => content);

/** From calls that give the library's results. */
const driverOf = (calls) => ({
  remember: async (text, scope = 'project') => (await calls.remember(text, scope)).status,
  list: async () => textsOf(await calls.list()).sort(),
  recall: async (query) => textsOf(await calls.recall(query)),
  async forget(phrase) {
    const { forgotten, candidates } = await calls.forget(phrase);
    return { erased: forgotten.length, offered: textsOf(candidates).sort() };
  },
});

function library({ folder }) {
  async function call(work) {
    const memory = await openMemory(folder);
    return work(memory).finally(memory.close);
  }
  return driverOf({
    remember: (text, scope) => call((memory) => memory.remember(text, { scope })),
    list: () => call((memory) => memory.list()),
    recall: (query) => call((memory) => memory.recallSimilar(query)),
    forget: (phrase) => call((memory) => memory.forget(phrase)),
  });
}

function command({ tacit }) {
  async function call(...args) {
    const { out, err } = await tacit(...args, '--json');
    if (!out) throw new Error(err);
    return JSON.parse(out);
  }
  return driverOf({
    remember: (text, scope) => call('remember', text, ...(scope === 'personal' ? ['--personal'] : [])),
    list: () => call('list'),
    recall: (query) => call('recall', query),
    forget: (phrase) => call('forget', phrase),
  });
}

function mcp({ folder, env }) {
  async function call(name, given = {}) {
    const client = new Client({ name: 'test', version: '1' });
    const args = [distPath('cli.js'), 'mcp', '--project', folder];
    const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: 'pipe' });
    let said = '';
    transport.stderr.on('data', (chunk) => (said += chunk));
    await client.connect(transport).catch(() => Promise.reject(new Error(said)));
    const { isError, content } = await client
      .callTool({ name, arguments: given })
      .finally(() => client.close());
    if (isError) throw new Error(content[0].text);
    return JSON.parse(content[0].text);
  }
  return driverOf({
    remember: (content) => call('remember', { content }),
    list: () => call('list_memories'),
    recall: (query) => call('recall', { query }),
    forget: (query) => call('forget', { query }),
  });
}

function chat({ project, newChat }) {
  async function say(text) {
    await project.close(0);
    const conversation = newChat();
    await conversation.say(text);
    const failure = conversation.last('notice');
    if (failure?.level === 'error') throw new Error(failure.text);
    return conversation.last('receipt').receipt;
  }
  const lookUp = async (refs) => refs.map((await project.memory()).get);
  return driverOf({
    async remember(text, scope) {
      const { changes } = await say(
        `Remember ${scope === 'personal' ? 'for all my projects ' : ''}that ${text}`,
      );
      return { status: changes[0].action };
    },
    list: async () => lookUp((await say('What do you remember?')).refs),
    recall: async (query) => lookUp((await say(`What do you remember about ${query}?`)).refs),
    async forget(phrase) {
      const { changes = [], candidates = [] } = await say(`Forget that ${phrase}`);
      return { forgotten: changes, candidates: await lookUp(candidates) };
    },
  });
}

export const DRIVERS = { chat, library, command, mcp };

/** One project and one storage root, which all four drivers can be pointed at. */
export async function sharedProject() {
  const { home, folder, project, newChat } = await scene({ model: false });
  const storage = join(home, '.zcode');
  vi.stubEnv('ZCODE_STORAGE_DIR', storage);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { ...commandIn(folder, storage), project, newChat };
}
