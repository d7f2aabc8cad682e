import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { callTool } from '../../e2e/scripted-provider.ts';
import { connected, delta, failureOf } from './testing/connected.ts';

const STOP = delta({}, 'stop');

describe('text and reasoning', () => {
  test('arrive piece by piece, and then whole', async () => {
    const { provider, step, progress } = await connected();
    provider.chat.reply({ reasoning: 'They greet me.', text: 'Hello there, 世界 🙂' });

    expect(await step()).toMatchObject({
      text: 'Hello there, 世界 🙂',
      reasoning: 'They greet me.',
      truncated: false,
    });
    expect(progress).toContainEqual({ text: 'Hello ', reasoning: 'They greet me.' });
  });

  test.each([
    ['reasoning_content', [{ reasoning_content: 'Hmm.' }, { content: 'Yes.' }]],
    ['reasoning', [{ reasoning: 'Hmm.', content: null }, { content: 'Yes.' }]],
    ['reasoning_details', [{ reasoning_details: [{ text: 'Hmm.' }] }, { content: 'Yes.' }]],
    [
      'two fields at once',
      [{ reasoning: 'Hmm.', reasoning_details: [{ text: 'Hmm.' }] }, { content: 'Yes.' }],
    ],
    [
      'tags split across chunks',
      ['<th', 'ink>Hm', 'm.</', 'thi', 'nk>\n\nYes.'].map((content) => ({ content })),
    ],
    ['a closing tag alone', ['Hmm.\n</th', 'ink>\nYes.'].map((content) => ({ content }))],
  ])('reasoning is found in %s', async (_, deltas) => {
    const { provider, step, progress } = await connected();
    provider.chat.reply({ chunks: [...deltas.map((fields) => delta(fields)), STOP] });

    expect(await step()).toMatchObject({ reasoning: 'Hmm.', text: 'Yes.' });
    expect(JSON.stringify(progress)).not.toContain('<');
  });

  test.each([
    'Split on `</think>` first.',
    'Strip <think>…</think> from it.',
    '```js\nconst tag = /</think>/;\n```',
    'a <',
    'The parser must stop at </think> and keep the rest.',
    'Two tags:\n</think> ends the thinking.',
    'It closes with this:\n</think>\n',
  ])('a reply that only mentions the tag is left alone: %s', async (text) => {
    const { provider, step } = await connected();
    provider.chat.reply(text);
    expect(await step()).toMatchObject({ text, reasoning: '' });
  });

  test('a server that answers a stream with one body is understood', async () => {
    const { provider, step } = await connected();
    const calls = [
      { name: 'a', args: {} },
      { name: 'b', args: {} },
    ];
    provider.chat.reply({ whole: true, text: 'Both.', calls });
    expect(await step()).toMatchObject({
      text: 'Both.',
      calls: [{ name: 'a' }, { name: 'b' }],
      usage: { input: 100 },
    });
  });

  test('a stream under another content type, with comments, is understood', async () => {
    const { provider, step } = await connected();
    provider.chat.reply({
      body: `: PROCESSING\r\n\r\ndata: ${JSON.stringify(delta({ content: 'Hi' }, 'stop'))}\r\n\r\n`,
    });
    expect((await step()).text).toBe('Hi');
  });
});

describe('tool calls', () => {
  const piece = (
    index: number | undefined,
    id: string | undefined,
    name: string | undefined,
    args: unknown,
  ) => delta({ tool_calls: [{ index, id, function: { name, arguments: args } }] });
  const _ = undefined;

  test.each([
    [
      'interleaved by index',
      [piece(0, 'x', 'a', '{"n"'), piece(1, 'y', 'b', '{"n"'), piece(0, _, _, ':1}'), piece(1, _, _, ':2}')],
    ],
    ['no index', [piece(_, 'x', 'a', '{"n"'), piece(_, _, _, ':1}'), piece(_, 'y', 'b', '{"n":2}')]],
    [
      'the index always 0',
      [piece(0, 'x', 'a', '{"n":1}'), piece(0, 'y', 'b', '{"n"'), piece(0, _, _, ':2}')],
    ],
    [
      'neither index nor id',
      [piece(_, _, 'a', '{"n"'), piece(_, _, 'a', ':1}'), piece(_, _, 'b', '{"n":2}')],
    ],
    [
      'a new id on each fragment',
      [
        piece(0, 'p', 'a', '{"n"'),
        piece(0, 'q', _, ':1}'),
        piece(1, 'r', 'b', '{"n"'),
        piece(1, 's', '', ':2}'),
      ],
    ],
    [
      'the name on each fragment',
      [piece(0, 'x', 'a', '{"n"'), piece(0, 'x', 'a', ':1}'), piece(1, 'y', 'b', '{"n":2}')],
    ],
    ['one id for both', [piece(0, 'x', 'a', '{"n":1}'), piece(1, 'x', 'b', '{"n":2}')]],
    ['objects for arguments', [piece(0, 'x', 'a', { n: 1 }), piece(1, 'y', 'b', { n: 2 })]],
  ])('are put together with %s', async (_name, chunks) => {
    const { provider, step } = await connected();
    provider.chat.reply({ chunks: [...chunks, STOP] });

    const { calls } = await step();
    expect(calls).toMatchObject([
      { name: 'a', arguments: '{"n":1}' },
      { name: 'b', arguments: '{"n":2}' },
    ]);
    expect(new Set(calls.map((call) => call.id).filter(Boolean)).size).toBe(2);
  });

  test('none is run after the output cap', async () => {
    const { provider, step } = await connected();
    provider.chat.reply({ ...callTool('read_file', { path: 'a' }), finish: 'length' });
    expect(await step()).toMatchObject({ calls: [], truncated: true });
  });
});

describe('the end of a stream', () => {
  test.each(['tool_calls', 'eos_token'])('%s with no calls is a plain reply', async (finish) => {
    const { provider, step } = await connected();
    provider.chat.reply({ text: 'Done.', finish });
    expect(await step()).toMatchObject({ text: 'Done.', calls: [], truncated: false });
  });

  test.each([
    ['sensitive', /content filter/],
    ['content_filter', /content filter/],
    ['network_error', /broke off/],
    ['error', /broke off/],
  ])('%s is a failure', async (finish, message) => {
    const { provider, step } = await connected();
    provider.chat.reply({ text: 'So', finish });
    await expect(step()).rejects.toThrow(message);
  });

  test.each(['cut', 'quiet'] as const)('a %s drop fails, after what came was passed on', async (drop) => {
    const { provider, step, progress, usage } = await connected();
    provider.chat.reply({ text: 'Half a', drop });

    await expect(step()).rejects.toThrow(/dropped the connection/);
    expect(progress.at(-1)?.text).toBe('Half a');
    expect(provider.requests).toHaveLength(1);
    expect(usage).toEqual([['chat', undefined]]);
  });

  test('an error inside it is reported and not retried', async () => {
    const { provider, step } = await connected();
    provider.chat.reply({ chunks: [delta({ content: 'So' }), { error: { message: 'Upstream went away' } }] });
    await expect(step()).rejects.toThrow(/Upstream went away/);
    expect(provider.requests).toHaveLength(1);
  });

  test('an event that is not JSON is reported', async () => {
    const { provider, step } = await connected();
    provider.chat.reply({ chunks: ['data: {"choices":[{\n\n'] });
    await expect(step()).rejects.toThrow(/could not be read/);
  });

  test('Stop does not look like success, and hangs up', async () => {
    const { provider, step, progress } = await connected();
    provider.chat.hold('One, two, three', { after: 'One, ' });
    const stop = new AbortController();
    const failure = failureOf(step({ signal: stop.signal }));
    await expect.poll(() => progress).not.toEqual([]);
    stop.abort();

    expect((await failure).name).toBe('AbortError');
    await expect.poll(() => provider.chat.last().abandoned).toBe(true);
  });

  test.each([
    ['deepseek', 10],
    ['ollama', 30],
  ])('silence from %s ends it after %i minutes, and no sooner', async (preset, minutes) => {
    const { provider, step } = await connected({ preset });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());

    const mute = provider.chat.hold('Never');
    const first = failureOf(step());
    await mute.arrived;
    vi.advanceTimersByTime(minutes * 60_000);
    expect((await first).message).toContain(`nothing for ${minutes} minutes`);

    const slow = provider.chat.hold({ text: 'One', ...callTool('read_file') }, { after: 'One' });
    const second = step({
      onProgress() {
        vi.advanceTimersByTime(minutes * 60_000 - 1);
        slow.release();
      },
    });
    expect((await second).calls).toHaveLength(1);
  });
});

describe('usage', () => {
  test.each([
    [{ prompt_tokens_details: { cached_tokens: 60 }, completion_tokens_details: { reasoning_tokens: 5 } }, 5],
    [{ prompt_cache_hit_tokens: 60, prompt_tokens_details: null }, 0],
  ])('is asked for, and read from the chunk after the finish reason: %j', async (details, reasoning) => {
    const { provider, step, usage } = await connected();
    provider.chat.reply({ text: 'Hi', usage: { prompt_tokens: 100, completion_tokens: 9, ...details } });
    await step();

    expect(provider.chat.last().body.stream_options).toEqual({ include_usage: true });
    expect(usage).toEqual([['chat', { input: 100, output: 9, cached: 60, reasoning }]]);
  });

  test.each([false as const, { prompt_tokens: 0, completion_tokens: 0 }])(
    'unknown is not zero: %j',
    async (sent) => {
      const { provider, step, usage } = await connected();
      provider.chat.reply({ text: 'Hi', usage: sent });
      await step();
      expect(usage).toEqual([['chat', undefined]]);
    },
  );
});
