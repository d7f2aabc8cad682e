import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { callTool, httpError } from '../../../e2e/scripted-provider.ts';
import { PROTOCOLS } from '../../../shared/presets.ts';
import { connectModel } from '../client.ts';
import { MAX_REPLY_LENGTH } from '../exchange.ts';
import { listModels } from '../probe.ts';
import { connected, delta, failureOf } from '../testing/connected.ts';

describe.each(PROTOCOLS)('in %s', (protocol) => {
  test.each([false, true])(
    'a reply has its text, reasoning, calls and usage (one body: %s)',
    async (whole) => {
      const { provider, step, usage } = await connected({ protocol, key: 'right' }, { key: 'right' });
      const calls = [
        { name: 'a', args: { path: '世界.ts' }, id: 'first' },
        { name: 'b', args: {}, id: 'second' },
      ];
      provider.chat.reply({ reasoning: 'Two things to do.', text: 'On it, at once.', calls, whole });

      expect(await step()).toMatchObject({
        reasoning: 'Two things to do.',
        text: 'On it, at once.',
        calls: calls.map(({ id, name, args }) => ({ id, name, arguments: JSON.stringify(args) })),
      });
      expect(provider.chat.last().protocol).toBe(protocol);
      expect(usage).toEqual([['chat', { input: 100, output: 20, cached: 0, reasoning: 0 }]]);
    },
  );

  test('no call is run after the output cap, and a dropped stream is no success', async () => {
    const { provider, step } = await connected({ protocol });
    provider.chat.reply({ ...callTool('a'), finish: 'length' }, { text: 'Half a', drop: 'quiet' });
    expect(await step()).toMatchObject({ calls: [], truncated: true });
    await expect(step()).rejects.toThrow(/dropped the connection/);
  });

  test('the last event ends the reply, though the server does not hang up', async () => {
    const { provider, step } = await connected({ protocol });
    provider.chat.reply({ text: 'Done.', keepOpen: true });
    expect((await step()).text).toBe('Done.');
    await expect.poll(() => provider.chat.last().abandoned).toBe(true);
  });

  const endless = 'again '.repeat(MAX_REPLY_LENGTH / 4);
  test.each([
    ['text', { text: endless }],
    ['reasoning', { reasoning: endless }],
    ['call', callTool('write_file', { content: endless })],
  ])('an endless %s is cut off, and the user is told', async (_, reply) => {
    const { provider, step, progress } = await connected({ protocol });
    provider.chat.reply({ ...reply, keepOpen: true });
    await expect(step()).rejects.toThrow(/cut off at Tacit's limit/);
    const { text = '', reasoning = '' } = progress.at(-1) ?? {};
    expect(text.length + reasoning.length).toBeCloseTo('calls' in reply ? 0 : MAX_REPLY_LENGTH, -1);
    await expect.poll(() => provider.chat.last().abandoned).toBe(true);
  });

  test('a request that is stopped before its first token is counted', async () => {
    const { provider, step, usage } = await connected({ protocol });
    const held = provider.chat.hold('Never');
    const stop = new AbortController();
    const failure = failureOf(step({ signal: stop.signal }));
    await held.arrived;
    stop.abort();
    expect((await failure).name).toBe('AbortError');
    expect(usage).toEqual([['chat', undefined]]);
  });

  test('a passing fault is retried, and a wrong key is named but not repeated', async () => {
    const { provider, step, connection } = await connected({ protocol, key: 'right' }, { key: 'right' });
    provider.chat.reply(httpError(529, 'Overloaded'), 'Here.');
    expect((await step()).text).toBe('Here.');
    const wrong = await connected({ ...connection, key: 'wrong-key' });
    expect((await failureOf(wrong.step())).message).toMatch(/did not accept the API key(?!.*wrong-key)/);
  });

  test('nothing from the environment is sent', async () => {
    const { provider, step } = await connected({ protocol });
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_PROFILE', 'OPENAI_API_KEY'])
      vi.stubEnv(name, 'from-env');
    vi.stubEnv('ANTHROPIC_BASE_URL', `${provider.baseUrl}/from-env`);
    vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'X-Team: from-env');
    await step();
    expect(JSON.stringify(provider.chat.last())).not.toMatch(/from-env|placeholder/);
  });
});

test('keep-alive comments count as life', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { connection } = await connected();
  const events = [
    ...Array(5).fill(': waiting\n\n'),
    `data: ${JSON.stringify(delta({ content: 'Hi' }, 'stop'))}\n\n`,
  ];
  const pull = (stream) => {
    vi.advanceTimersByTime(20 * 60_000);
    if (events.length === 0) stream.close();
    else stream.enqueue(Buffer.from(events.shift()));
  };
  const fetch = async () => new Response(new ReadableStream({ pull }, { highWaterMark: 0 }));
  const reply = await connectModel(connection, { fetch }).step({
    messages: [{ role: 'user', content: 'Hello' }],
    tools: [],
    signal: new AbortController().signal,
    onProgress() {},
    onNotice() {},
  });
  expect(reply.text).toBe('Hi');
});

describe('the choice of protocol', () => {
  const EITHER =
    "Function tools with reasoning_effort are not supported. Use /v1/responses or set reasoning_effort to 'none'.";

  test.each([
    httpError(404, 'This model is only supported in v1/responses and not in v1/chat/completions.'),
    httpError(400, EITHER),
  ])('a server that asks for Responses gets it from then on', async (refusal) => {
    const { provider, step } = await connected();
    provider.chat.reply(refusal);
    await step();
    await step();
    expect(provider.requests.map(({ protocol }) => protocol)).toEqual(['chat', 'responses', 'responses']);
    expect(provider.chat.last().body).toMatchObject({
      store: false,
      include: ['reasoning.encrypted_content'],
    });
  });

  test('a gateway that asks for Responses but has none gets its other wish', async () => {
    const { provider, step } = await connected({}, { protocols: ['chat'] });
    provider.chat.always(({ body }) =>
      body.reasoning_effort === 'none' ? 'Hello.' : httpError(400, EITHER),
    );
    expect((await step()).text).toBe('Hello.');
  });

  test("a gateway saved under OpenAI's preset goes on working, unless the user chose Responses", async () => {
    const saved = await connected({ preset: 'openai' }, { protocols: ['chat'] });
    expect((await saved.step()).text).toBe('OK.');
    const chosen = await connected({ protocol: 'responses' }, { protocols: ['chat'] });
    await expect(chosen.step()).rejects.toThrow(/does not answer in the Responses protocol/);
  });
});

describe('the reasoning effort', () => {
  const fieldsOf = (body: object) =>
    Object.fromEntries(
      Object.entries(body).filter(([field]) => /^(reasoning|thinking|enable_|output_config)/.test(field)),
    );

  test.each([
    ['openai', undefined, {}],
    ['anthropic', undefined, {}],
    ['openai', 'high', { reasoning: { effort: 'high', summary: 'auto' } }],
    [
      'anthropic',
      'minimal',
      { thinking: { type: 'adaptive', display: 'summarized' }, output_config: { effort: 'low' } },
    ],
    ['anthropic', 'none', { thinking: { type: 'disabled' } }],
    ['gemini', 'max', { reasoning_effort: 'high' }],
    ['deepseek', 'medium', { reasoning_effort: 'high' }],
    ['zai', 'none', { thinking: { type: 'disabled' } }],
    ['qwen', 'low', { enable_thinking: true }],
    ['openrouter', 'low', { reasoning: { effort: 'low' } }],
    ['custom', 'xhigh', { reasoning_effort: 'xhigh' }],
  ] as const)('goes to %s as it takes it: %s', async (preset, effort, fields) => {
    const { provider, step } = await connected({ preset, effort });
    await step();
    expect(fieldsOf(provider.chat.last().body)).toEqual(fields);
  });

  test('is left out once a model refuses it, and the user is told', async () => {
    const { provider, step, notices } = await connected({ effort: 'high' });
    provider.chat.reply(httpError(400, '"scripted" does not support thinking'));
    await step();
    expect(fieldsOf(provider.chat.last().body)).toEqual({});
    expect(notices).toEqual([expect.stringContaining('does not take the reasoning effort "high"')]);
  });

  test('is a budget for an older Claude, within the output cap that it allows', async () => {
    const { provider, step } = await connected({ preset: 'anthropic', effort: 'high', window: 200_000 });
    provider.chat.reply(
      httpError(400, 'adaptive thinking is not supported on this model'),
      httpError(400, 'max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens'),
    );
    await step();
    const { body } = provider.chat.last();
    expect([body.max_tokens, fieldsOf(body)]).toEqual([
      8_192,
      { thinking: { type: 'enabled', budget_tokens: 4_096 } },
    ]);
  });
});

test("Anthropic's cached tokens are counted as part of the input", async () => {
  const { provider, step } = await connected({ preset: 'anthropic' });
  const usage = {
    input_tokens: 5,
    cache_read_input_tokens: 900,
    cache_creation_input_tokens: 95,
    output_tokens: 7,
  };
  provider.chat.reply({ text: 'Hi', usage });
  expect((await step()).usage).toEqual({ input: 1_000, cached: 900, output: 7, reasoning: 0 });
});

test('a model that cannot reason is not asked for encrypted reasoning twice', async () => {
  const { provider, step } = await connected({ preset: 'openai' });
  provider.chat.reply(
    httpError(400, 'Encrypted content is not supported with this model.', { param: 'include' }),
  );
  await step();
  await step();
  expect(provider.requests.map(({ body }) => 'include' in body)).toEqual([true, false, false]);
});

test('a 404 about old reasoning costs that reasoning, not the Responses protocol', async () => {
  const { provider, step } = await connected({ preset: 'openai' });
  provider.chat.reply({ text: 'Hi', signature: 'sealed' }, httpError(404, "Item with id 'rs_1' not found."));
  const { state } = await step();
  await step({ messages: [{ role: 'assistant', content: [{ type: 'text', text: 'Hi' }, state] }] });
  const sent = provider.requests.map(({ protocol, body }) => [
    protocol,
    JSON.stringify(body).includes('sealed'),
  ]);
  expect(sent.slice(1)).toEqual([
    ['responses', true],
    ['responses', false],
  ]);
});

test.each([
  ['https://api.anthropic.com/v1', null],
  ['http://localhost:8000/v1', 'Bearer the-key'],
])('on Messages, %s gets the key in the headers that it reads', async (baseUrl, authorization) => {
  const { connection } = await connected({ protocol: 'anthropic', key: 'the-key' });
  const fetch = vi.fn<typeof globalThis.fetch>(async () => Response.json({ data: [] }));
  await listModels({ ...connection, baseUrl }, { fetch });

  const headers = new Headers(fetch.mock.calls[0]?.[1]?.headers);
  expect([headers.get('x-api-key'), headers.get('authorization')]).toEqual(['the-key', authorization]);
});
