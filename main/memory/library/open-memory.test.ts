import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { everythingIn, tempFolder } from '../../platform/testing/folders.ts';
import { InMemoryStore, type MemoryHandle, type OpenOptions, openMemory, TacitError } from '../index.ts';

const PASSWORD = 'Tr0ub4dor-9x7q';
let root: string;

beforeEach(() => {
  root = tempFolder();
  vi.stubEnv('ZCODE_STORAGE_DIR', root);
});

async function open(options: OpenOptions = {}, folder = tempFolder()) {
  const memory = await openMemory(folder, options);
  onTestFinished(memory.close);
  return memory;
}

const contents = async (memories: ReturnType<MemoryHandle['list']>) =>
  (await memories).map(({ content }) => content);

describe.each([
  ['files', () => open()],
  ['a backend', () => open({ store: new InMemoryStore() })],
])('on %s', (_name, openOne) => {
  test('identical text merges, keeping the id, the higher importance and all tags', async () => {
    const memory = await openOne();
    const first = await memory.remember('Prices are in cents', { tags: ['money'], importance: 0.9 });
    const second = await memory.remember('prices are in cents.', { tags: ['api'], importance: 0.2 });

    expect([first.status, second.status]).toEqual(['saved', 'merged']);
    expect(await memory.list()).toMatchObject([
      { id: first.memory.id, importance: 0.9, tags: ['money', 'api'] },
    ]);
  });

  test('outcomes are found by words, tags and recency', async () => {
    const memory = await openOne();
    await memory.rememberSuccess('refactored auth module', ['read', 'edit'], 'all tests passed');
    await memory.rememberFailure('upgraded the bundler', new Error('out of heap'), ['run']);

    expect(await memory.recallSimilar('auth refactor')).toMatchObject([
      { importance: 0.8, tags: ['success', 'read', 'edit'], score: expect.any(Number) },
    ]);
    expect(await memory.recallByTags(['Failure', 'other'])).toMatchObject([{ importance: 0.9 }]);
    expect(await contents(memory.memoryRecent(1))).toEqual([expect.stringContaining('out of heap')]);
  });

  test('an unclear forget takes nothing, unless all are meant; an id takes its own', async () => {
    const memory = await openOne();
    const { id } = (await memory.remember('Tests')).memory;
    await memory.remember('Unit tests run with pnpm');
    await memory.remember('End-to-end tests need the VPN');

    expect((await memory.forget(id)).forgotten).toMatchObject([{ content: 'Tests' }]);
    expect(await memory.forget('tests')).toMatchObject({ forgotten: [], candidates: [{}, {}] });
    expect((await memory.forget('tests on mars', { all: true })).forgotten).toEqual([]);
    expect((await memory.forget('tests', { all: true })).forgotten).toHaveLength(2);
    expect(await memory.list()).toEqual([]);
  });

  test("what a call returns is the caller's to change", async () => {
    const memory = await openOne();
    (await memory.remember('Prices are in cents', { tags: ['money'] })).memory.tags.push('mine');
    (await memory.list())[0]?.tags.push('mine');

    expect(await memory.list()).toMatchObject([{ tags: ['money'] }]);
  });

  test('an observed turn is extracted on the device', async () => {
    const memory = await openOne();
    memory.observeTurn({ user: 'From now on, always use pnpm for installs.', assistant: 'Will do.' });

    await expect
      .poll(() => memory.getShortTerm())
      .toMatchObject([{ content: expect.stringContaining('pnpm') }]);
  });
});

test('an outcome with a secret and a huge log is mended, while a fact like it is refused', async () => {
  const memory = await open();
  const log = `connect postgres://app:${PASSWORD}@db/shop\n${'retrying\n'.repeat(9_000)}\u001b[31mgave up`;

  const { content } = (await memory.rememberFailure('migrate', log, ['run'])).memory;

  expect(content).toMatch(/connect postgres:.*\ngave up$/s);
  await expect(memory.remember(`DB_PASSWORD=${PASSWORD}`)).rejects.toMatchObject({ code: 'secret' });
  await expect(memory.remember('word '.repeat(1_000))).rejects.toMatchObject({ code: 'limit' });
  expect(everythingIn(root)).not.toContain(PASSWORD);
});

test('wrong arguments get typed errors that name the argument', async () => {
  const memory = await open();
  const wrong = undefined as never;
  const calls: [string, () => unknown][] = [
    ['content', () => memory.remember('  ')],
    ['importance', () => memory.remember('x', { importance: 2 })],
    ['type', () => memory.remember('x', { type: 'episodic' as never })],
    ['tags', () => memory.recallByTags('success' as never)],
    ['limit', () => memory.recallSimilar('x', -1)],
    ['phraseOrId', () => memory.forget(wrong)],
    ['turn', () => memory.observeTurn(wrong)],
    ['folder', () => openMemory(wrong)],
    ['store', () => openMemory('.', { store: {} as never })],
    ['not both', () => openMemory('.', { dir: 'x', store: new InMemoryStore() })],
  ];
  for (const [name, call] of calls) {
    const error = await Promise.resolve()
      .then(call)
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TacitError);
    expect(error).toMatchObject({ code: 'invalid-argument', message: expect.stringContaining(name) });
  }
});

test('working memory keeps the ten most relevant, short-term the last hundred, and both follow a forget', async () => {
  const memory = await open({ store: new InMemoryStore() });
  for (let n = 0; n < 105; n++) await memory.remember(`Fact ${n}`);
  memory.addToWorking((await memory.remember('The mascot is a quokka', { importance: 1 })).memory);
  for (let n = 0; n < 12; n++) memory.addToWorking(`Step ${n}`);

  expect(await memory.memoryStats()).toEqual({ longTermCount: 106, shortTermCount: 100, workingCount: 10 });
  expect([memory.getWorking()[0]?.content, memory.getShortTerm()[0]?.content]).toEqual([
    'The mascot is a quokka',
    'Fact 6',
  ]);

  await memory.forget('quokka');
  expect(JSON.stringify([memory.getWorking(), memory.getShortTerm()])).not.toContain('quokka');

  memory.clearWorking();
  memory.clearShortTerm();
  expect(await memory.memoryStats()).toEqual({ longTermCount: 105, shortTermCount: 0, workingCount: 0 });
});

test('an open handle sees hand edits, other handles and a deleted directory at its next call', async () => {
  const folder = tempFolder();
  const [memory, other] = [await open({}, folder), await open({}, folder)];
  const { file } = (await other.remember('The dev port is 4100')).memory;
  expect(await contents(memory.list())).toEqual(['The dev port is 4100']);

  writeFileSync(file, readFileSync(file, 'utf8').replace(/4100\n$/, '4300\n'));
  expect(await memory.context('which port?')).not.toContain('4100');
  expect(await contents(memory.list())).toEqual(['The dev port is 4300']);

  rmSync(dirname(file), { recursive: true });
  expect(await memory.list()).toEqual([]);
});

test('a store of its own sees personal memories only when they are asked for', async () => {
  const dir = relative(process.cwd(), join(tempFolder(), 'notes'));
  const moved = await open({ dir });
  await moved.remember('Prices are in cents');
  await (await open({ store: new InMemoryStore() })).remember('Fonts are self-hosted');
  expect([existsSync(join(dir, 'MEMORY.md')), readdirSync(root)]).toEqual([true, []]);

  await (await open()).remember('I prefer tabs', { scope: 'personal' });
  expect(await moved.list()).toHaveLength(1);
  expect(await (await open({ dir, personal: true })).list()).toHaveLength(2);

  await moved.remember('I like short answers', { scope: 'personal' });
  expect(await (await open()).list()).toHaveLength(2);
  expect(await moved.recallSimilar('tabs')).toHaveLength(1);
});

test('a store that cannot be created fails with its path', async () => {
  const dir = join(tempFolder({ file: '' }), 'file', 'memory');
  await expect(openMemory('.', { dir })).rejects.toMatchObject({
    code: 'storage',
    message: expect.stringContaining(dir),
  });
});

test('close lets running calls end, and refuses later ones', async () => {
  const folder = tempFolder();
  const memory = await open({}, folder);
  const saving = memory.remember('Prices are in cents');
  await memory.close();

  expect((await saving).status).toBe('saved');
  await expect(memory.list()).rejects.toMatchObject({ code: 'closed' });
});

test('a turn that close cut off is extracted at the next opening, by the same provider only', async () => {
  const folder = tempFolder();
  const content = 'We deploy from staging';
  const reply = JSON.stringify({
    memory_changes: [{ action: 'add', type: 'project', content, quote: content }],
  });
  const stuck = await open({ complete: () => new Promise(() => {}), closeTimeoutMs: 10 }, folder);
  stuck.observeTurn({ user: content, assistant: 'Noted.' });
  await stuck.close();

  const stranger = vi.fn(() => reply);
  await (await open({ complete: stranger, provider: 'hosted' }, folder)).close();
  await (await open({ complete: async () => reply, closeTimeoutMs: 60_000 }, folder)).close();

  expect(stranger).not.toHaveBeenCalled();
  expect(await contents((await open({}, folder)).list())).toEqual([content]);
});
