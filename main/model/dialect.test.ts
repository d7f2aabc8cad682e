import { describe, expect, test } from 'vitest';
import { httpError } from '../../e2e/scripted-provider.ts';
import { connected, failureOf } from './testing/connected.ts';
import type { Message } from './types.ts';

const afterACall = (reasoning: string, args = '{"path":"a.ts"}'): Message[] => [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: 'Read a.ts' },
  { role: 'assistant', content: '', reasoning, calls: [{ id: 'x', name: 'read_file', arguments: args }] },
  { role: 'tool', callId: 'x', content: 'export {}' },
];

describe('a chat request', () => {
  test.each([
    [400, 'registry.example/library/small does not support tools'],
    [500, 'tools param requires --jinja flag'],
    [404, 'No endpoints found that support tool use.'],
    [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
    [400, 'Function calling is not enabled for this model'],
    [400, 'Unrecognized request argument supplied: tools'],
  ])('goes on without tools after %i "%s", and the user is told once', async (status, message) => {
    const { provider, step, notices } = await connected();
    provider.chat.always((request) => (request.tools.length > 0 ? httpError(status, message) : 'Hello.'));

    expect((await step()).text).toBe('Hello.');
    await step({ messages: afterACall('') });

    expect(notices).toEqual([expect.stringMatching(/cannot use tools/)]);
    expect(provider.requests).toHaveLength(3);
    const { body, text } = provider.chat.last();
    expect(body.messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
    expect(JSON.stringify(body)).not.toContain('tool_call');
    expect(text).toMatch(/No tools are available.*Called read_file.*export \{\}/s);
  });

  test('keeps its tools after a fault that merely mentions them', async () => {
    const { provider, step, notices } = await connected();
    provider.chat.reply(httpError(400, "Messages with role 'tool' must be a response to 'tool_calls'"));
    await expect(step()).rejects.toThrow(/must be a response/);
    await step();
    expect(provider.chat.last().tools).toEqual(['read_file']);
    expect(notices).toEqual([]);
  });

  test.each([429, 502, 503])('keeps its tools through an outage that names them: %i', async (status) => {
    const { provider, step, notices } = await connected();
    provider.chat.reply(httpError(status, 'Function calling is not available right now'));
    await step();
    expect(provider.chat.last().tools).toEqual(['read_file']);
    expect(notices).toEqual([]);
  });

  test('turns reasoning off where tools need that, and says so', async () => {
    const { provider, step, notices } = await connected();
    const refusal =
      "Function tools with reasoning_effort are not supported for this model. Set reasoning_effort to 'none'.";
    provider.chat.always(({ body }) =>
      body.reasoning_effort === 'none' ? 'Hello.' : httpError(400, refusal),
    );
    await step();
    await step();

    expect(provider.requests.map(({ tools }) => tools.length)).toEqual([1, 1, 1]);
    expect(notices).toEqual([expect.stringMatching(/reasoning is turned off/)]);
  });

  test('sends reasoning back with tool calls, and to DeepSeek even when there was none', async () => {
    const other = await connected();
    await other.step({ messages: afterACall('Look first.') });
    await other.step({ messages: afterACall('') });
    const deepseek = await connected({ preset: 'deepseek' });
    await deepseek.step({ messages: afterACall('') });

    const sent = [...other.provider.requests, ...deepseek.provider.requests];
    expect(sent.map(({ body }) => body.messages[2]?.reasoning_content)).toEqual([
      'Look first.',
      undefined,
      '',
    ]);
  });

  test.each([
    ['reasoning_content', "property 'reasoning_content' is unsupported"],
    ['stream_options', 'Unknown field: stream_options'],
    ['"stream"', 'Your organization must be verified to stream this model.'],
  ])('leaves out %s once it is refused', async (field, message) => {
    const { provider, step } = await connected();
    provider.chat.always(({ body }) =>
      JSON.stringify(body).includes(field) ? httpError(400, message) : 'Hello.',
    );
    expect((await step({ messages: afterACall('Hmm.') })).text).toBe('Hello.');
    await step({ messages: afterACall('Hmm.') });
    expect(provider.requests).toHaveLength(3);
  });

  test('gives up on a server that refuses both ways', async () => {
    const { provider, step } = await connected();
    provider.chat.always(({ body }) =>
      httpError(
        400,
        body.messages[2]?.reasoning_content ? 'Unknown reasoning_content' : 'Missing reasoning_content',
      ),
    );
    await expect(step({ messages: afterACall('Hmm.') })).rejects.toThrow(/reasoning_content/);
    expect(provider.requests).toHaveLength(2);
  });

  test('never sends malformed arguments back', async () => {
    const { provider, step } = await connected();
    await step({ messages: afterACall('', '{"path": "a') });
    expect(provider.chat.last().body.messages[2]?.tool_calls?.[0]?.function.arguments).toBe('{}');
  });
});

describe('an extraction request', () => {
  test.each([
    ['openai', 'max_completion_tokens', { type: 'json_object' }],
    ['ollama', 'max_tokens', { type: 'json_object' }],
    ['lm-studio', 'max_tokens', undefined],
  ])("has no tools, and %s's output cap and JSON mode", async (preset, cap, format) => {
    const { provider, complete, usage } = await connected({ preset, protocol: 'chat', window: 4_000 });
    expect(await complete()).toBe('{"memory_changes":[]}');

    const { body } = provider.extraction.last();
    expect(Object.keys(body).filter((field) => /^(max_|tools)/.test(field))).toEqual([cap]);
    expect(body[cap]).toBeLessThan(4_000);
    expect(body.response_format).toEqual(format);
    expect(usage).toMatchObject([['memory', { input: 100 }]]);
  });

  test('drops JSON mode after a 400', async () => {
    const { provider, complete } = await connected();
    provider.extraction.reply(httpError(400, 'Not like that'));
    await complete();
    await complete();
    expect(provider.requests.map(({ body }) => 'response_format' in body)).toEqual([true, false, false]);
  });

  test('asks for no sampling, unless the model refuses a temperature', async () => {
    const { provider, complete } = await connected();
    provider.extraction.reply(
      httpError(400, "Unsupported value: 'temperature' does not support 0 with this model."),
    );
    await complete();
    expect(provider.requests.map(({ body }) => body.temperature)).toEqual([0, undefined]);
    expect(provider.extraction.last().body.response_format).toBeDefined();
  });

  test('renames the output cap when told to, and drops one that is too high', async () => {
    const { provider, complete } = await connected();
    provider.extraction.reply(
      httpError(400, "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."),
      httpError(400, 'max_completion_tokens is too large'),
    );
    await complete();
    const caps = provider.requests.map(({ body }) =>
      Object.keys(body).find((field) => field.startsWith('max_')),
    );
    expect(caps).toEqual(['max_tokens', 'max_completion_tokens', undefined]);
  });

  test.each([true, false])('gives the text without the thinking (one body: %s)', async (whole) => {
    const { provider, complete } = await connected();
    provider.extraction.reply({ text: '<think>{maybe}</think>[]', whole });
    expect(await complete()).toBe('[]');
  });

  test.each([
    { reasoning: 'Let me see', finish: 'length' },
    { text: '<think>Let me', finish: 'length' },
    { text: ' \n' },
  ])('fails on empty content: %j', async (reply) => {
    const { provider, complete } = await connected();
    provider.extraction.reply(reply);
    await expect(complete()).rejects.toThrow(/on thinking|empty reply/);
  });

  test('is not retried', async () => {
    const { provider, complete } = await connected();
    provider.extraction.reply(httpError(429, 'Slow down'));
    await expect(complete()).rejects.toThrow(/limiting the rate/);
    expect(provider.requests).toHaveLength(1);
  });

  test("gives up the server's slot when its signal fires", async () => {
    const { provider, complete } = await connected();
    const held = provider.extraction.hold('[]');
    const stop = new AbortController();
    const failure = failureOf(complete(stop.signal));
    const request = await held.arrived;
    stop.abort(new Error('The chat goes first.'));

    expect((await failure).message).toBe('The chat goes first.');
    await expect.poll(() => request.abandoned).toBe(true);
  });
});
