import { describe, expect, test } from 'vitest';
import { callTool, httpError } from '../../e2e/scripted-provider.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import { chatIn, expectValidHistory, memoryOf } from './testing/chat.ts';

const WORK_TOOLS = [
  'read_file',
  'list_files',
  'search_files',
  'write_file',
  'edit_file',
  'run_command',
  'read_command',
  'stop_command',
  'use_skill',
];

describe('a turn', () => {
  test('goes from step to step, and each request begins with the one before', async () => {
    const chat = await chatIn({ 'a.txt': 'alpha' });
    chat.provider.chat.reply(
      { ...callTool('read_file', { path: 'a.txt' }), reasoning: 'Look.' },
      'It says alpha.',
    );

    expect(await chat.send('What is in a.txt?')).toBe('completed');
    await chat.send('Thanks');

    expect(chat.items.slice(0, 4)).toMatchObject([
      { kind: 'user' },
      { kind: 'assistant', reasoning: 'Look.', status: 'done' },
      { kind: 'tool', subject: 'a.txt', status: 'done', output: '1\talpha' },
      { kind: 'assistant', text: 'It says alpha.', status: 'done' },
    ]);
    const [first = [], second = [], third = []] = chat.provider.requests.map(({ body }) => body.messages);
    expect(second.slice(0, 2)).toEqual(first);
    expect(third.slice(0, 4)).toEqual(second);
    expect(second[2]?.reasoning_content).toBe('Look.');
    expect(chat.contexts).toHaveLength(3);
  });

  test('applies every call of one reply, in order', async () => {
    const chat = await chatIn({ 'a.txt': 'one' });
    const edit = (old_text: string, new_text: string) => ({
      name: 'edit_file',
      args: { path: 'a.txt', old_text, new_text },
    });
    chat.provider.chat.reply({ calls: [edit('one', 'two'), edit('nine', 'ten'), edit('two', 'three')] });
    await chat.send('Count');

    expect(chat.ofKind('tool').map(({ status }) => status)).toEqual(['done', 'failed', 'done']);
    expect(chat.read('a.txt')).toBe('three');
    expectValidHistory(chat.provider.chat.last());
  });

  test.each([
    ['read_file', '{"path": "a', /not a JSON object/],
    ['read_file', '["a"]', /not a JSON object/],
    ['read_file', { file: 'a' }, /Wrong arguments for read_file\. path:/],
    ['read_file', { path: 'a\0b' }, /null bytes/],
    ['open', {}, /no tool called open\. The tools are: read_file.*update_plan\.$/],
  ])('hands a bad call back to the model: %s %j', async (name, args, output) => {
    const chat = await chatIn();
    const item = await chat.call(name, args);
    expect(item).toMatchObject({ status: 'failed', output: expect.stringMatching(output) });
    expect(JSON.parse(item.arguments)).toBeTypeOf('object');
    expect(chat.provider.chat.last().latest).toBe(item.output);
  });

  test('with a model that refuses tools is a plain chat, and the user is told once', async () => {
    const chat = await chatIn();
    chat.provider.chat.reply(httpError(400, 'scripted does not support tools'));
    expect([await chat.send('Hi'), await chat.send('Again')]).toEqual(['completed', 'completed']);
    expect(chat.ofKind('notice')).toMatchObject([
      { level: 'info', text: expect.stringMatching(/cannot use tools/) },
    ]);
  });

  test('that hits the output limit keeps its text, says so and runs no call', async () => {
    const chat = await chatIn();
    chat.provider.chat.reply({
      text: 'Writing',
      ...callTool('write_file', { path: 'a', content: '' }),
      finish: 'length',
    });
    await chat.send('Write');
    expect(chat.items.slice(1)).toMatchObject([
      { text: 'Writing' },
      { text: expect.stringMatching(/cut off/) },
    ]);
  });
});

describe('after a failure', () => {
  test('a wrong key leads to the model settings, and the next message carries both', async () => {
    const chat = await chatIn();
    chat.provider.chat.reply(httpError(401, 'No'));
    expect(await chat.send('First')).toBe('failed');
    expect(chat.items.slice(1)).toMatchObject([
      { kind: 'notice', level: 'error', actions: ['retry', 'open-models'] },
    ]);

    await chat.send('Second');
    expect(chat.provider.chat.last().latest).toBe('First\n\nSecond');
    expectValidHistory(chat.provider.chat.last());
  });

  test('what had arrived is kept, and Retry asks the same again', async () => {
    const chat = await chatIn();
    chat.provider.chat.reply({ text: 'Half an', drop: 'cut' }, 'A whole answer');
    expect(await chat.send('Ask')).toBe('failed');
    expect(await chat.retry()).toBe('completed');
    await chat.send('More');

    expect(chat.ofKind('assistant')[0]).toMatchObject({ text: 'Half an', status: 'failed' });
    expect(chat.provider.requests[1]?.body).toEqual(chat.provider.requests[0]?.body);
    expectValidHistory(chat.provider.chat.last());
  });

  test.each([{}, { reasoning: 'Hmm', finish: 'length' }])(
    'an empty reply is one, and is never sent back: %j',
    async (reply) => {
      const chat = await chatIn();
      chat.provider.chat.reply(reply);
      expect(await chat.send('Ask')).toBe('failed');
      await chat.send('Again');
      expectValidHistory(chat.provider.chat.last());
    },
  );

  test.each(['running', 'stopped'])('a call that a crash left %s gets a result', async (status) => {
    const chat = await chatIn();
    const item = await chat.call('list_files');
    chat.items.splice(2, 2, { ...item, status, output: '' });
    await chat.retry();
    expect(chat.provider.chat.last().latest).toMatch(/may not have been done/);
  });
});

describe('Stop', () => {
  test('keeps the text so far, for the user and for the model', async () => {
    const chat = await chatIn();
    chat.provider.chat.hold('One, two, three', { after: 'One, t' });
    const turn = chat.send('Count');
    await expect.poll(() => chat.ofKind('assistant')).toMatchObject([{ status: 'streaming' }]);
    chat.stop();

    expect(await turn).toBe('stopped');
    expect(chat.items.slice(1)).toMatchObject([{ text: 'One, t', status: 'stopped' }]);
    await chat.send('Go on');
    expect(chat.provider.chat.last().text).toMatch(/Count\nOne, t\nGo on$/);
  });

  test('ends a question that waits, and the calls behind it never run', async () => {
    const chat = await chatIn();
    chat.user.answer = () => new Promise(() => {});
    chat.provider.chat.reply({
      calls: ['a', 'b'].map((path) => ({ name: 'write_file', args: { path, content: 'x' } })),
    });
    const turn = chat.send('Write');
    await expect.poll(() => chat.ofKind('tool')).toMatchObject([{ status: 'waiting' }]);
    chat.stop();

    expect(await turn).toBe('stopped');
    expect(chat.ofKind('tool')).toMatchObject([{ status: 'stopped' }]);
    expect(chat.ofKind('tool')[0]).not.toHaveProperty('approval');
    expect((await chat.call('list_files')).output).toBe('No files.');
    expectValidHistory(chat.provider.chat.last());
  });
});

describe('what the model is sent', () => {
  test('holds no receipt, no notice and nothing that the app answered alone', async () => {
    const chat = await chatIn();
    chat.items.push(
      { ...chat.transcript.stamp(), kind: 'user', text: 'remember the port', forModel: '' },
      {
        ...chat.transcript.stamp(),
        kind: 'receipt',
        turnId: '',
        receipt: { type: 'learn', candidates: ['A rule'], accepted: [] },
      },
      { ...chat.transcript.stamp(), kind: 'notice', level: 'error', text: 'A notice' },
    );
    await chat.send('remember X. Then fix it', { forModel: 'Then fix it' });
    expect(chat.provider.chat.last().body.messages.slice(1)).toEqual([
      { role: 'user', content: 'Then fix it' },
    ]);
  });

  test("puts recall and attachments before the user's own words", async () => {
    const chat = await chatIn();
    chat.user.memory = memoryOf({ text: 'Port 4100' });
    await chat.send('See @a.ts', { attachments: [{ path: 'a.ts', text: 'let a' }] });
    expect(chat.provider.chat.last().latest).toBe(
      '<recalled>Port 4100</recalled>\n\n<file path="a.ts">\nlet a\n</file>\n\nSee @a.ts',
    );
  });

  test('has the tools in a fixed order, and with the base prompt under a third of a 4,000-token window', async () => {
    const chat = await chatIn({}, { window: 4_000 });
    await chat.send('Off');
    chat.user.memory = memoryOf({ text: '' });
    await chat.send('On');

    expect(chat.provider.requests.map(({ tools }) => tools)).toEqual([
      WORK_TOOLS,
      [...WORK_TOOLS, 'remember', 'forget', 'recall'],
    ]);
    const { system, body } = chat.provider.chat.last();
    expect(estimateTokens(system + JSON.stringify(body.tools))).toBeLessThan(4_000 / 3);
  });
});

describe('memory tools', () => {
  test('all calls of one reply reach the memory, and the transcript keeps no copy of a fact', async () => {
    const chat = await chatIn();
    // No number, which a random id could hold.
    const fact = { text: 'Host walrus' };
    const calls: unknown[] = [];
    chat.user.memory = memoryOf(fact, calls);
    const saved = { content: 'Use tabs', type: 'feedback', quote: 'use tabs' };
    chat.provider.chat.reply({
      calls: [
        { name: 'remember', args: saved },
        { name: 'remember', args: { content: 'No quote' } },
        { name: 'forget', args: { query: 'spaces' } },
        { name: 'recall', args: { query: 'port' } },
      ],
    });
    await chat.send('Merk dir: use tabs');

    expect(calls).toEqual([saved, { content: 'No quote', type: 'project', quote: '' }, 'spaces', 'port']);
    expect(chat.provider.chat.last().latest).toBe('Found:\nHost walrus');
    expect(JSON.stringify(chat.items)).not.toContain('walrus');

    fact.text = 'Host otter';
    await chat.send('And now?');
    expect(chat.provider.chat.last().text).not.toContain('walrus');
  });

  test('leave no trace in a request once memory is off', async () => {
    const chat = await chatIn();
    chat.user.memory = memoryOf({ text: 'Port 4100' });
    await chat.call('recall', { query: 'port' });
    chat.user.memory = undefined;
    await chat.send('And now?');

    expect(JSON.stringify(chat.provider.chat.last().body)).not.toMatch(/4100|recall|remember|forget/i);
    expectValidHistory(chat.provider.chat.last());
  });

  test('write nothing when memory was paused while the call was on its way', async () => {
    const chat = await chatIn();
    const calls: unknown[] = [];
    chat.user.memory = memoryOf({ text: 'Port 4100' }, calls);
    chat.provider.chat.reply(() => {
      chat.user.memory = undefined;
      return callTool('remember', { content: 'A fact' });
    });
    await chat.send('Save it');

    expect(calls).toEqual([]);
    expect(chat.provider.chat.last().latest).toMatch(/Memory is off/);
  });
});
