import { describe, expect, test } from 'vitest';
import { httpError, type Reply } from '../../e2e/scripted-provider.ts';
import { type Cause, ERROR_PATTERNS } from './error-patterns.ts';
import { connected, delta, failureOf } from './testing/connected.ts';

const ADVICE: Partial<Record<Cause, [string, RegExp]>> = {
  overflow: ['overflow', /too long for the model/],
  'account-size': ['overflow', /too long for this account.*waiting will not help/],
  'rate-limit': ['busy', /Wait a little/],
  'plan-limit': ['setup', /until it resets/],
  balance: ['setup', /Add credit/],
  key: ['setup', /needs an API key/],
  model: ['setup', /no model called "scripted"/],
  responses: ['setup', /needs the Responses API/],
  filter: ['reply', /content filter/],
  'bad-call': ['busy', /wrote a tool call that .* could not read/],
  unserved: ['setup', /no provider of scripted/],
  'server-memory': ['setup', /smaller model/],
  outage: ['busy', /Retry in a moment/],
};

test.each(ERROR_PATTERNS)('$provider: $example.message', async (row) => {
  const { status = 200, code, message } = row.example;
  const { provider, complete } = await connected({}, { protocols: ['chat'] });
  provider.extraction.always(httpError(status, message, { code }));
  const error = await failureOf(complete());

  expect(ERROR_PATTERNS.find(({ pattern }) => pattern.test(`${code ?? ''} ${message}`))).toBe(row);
  expect([error.kind, error.message]).toEqual([
    ADVICE[row.cause]?.[0],
    expect.stringMatching(ADVICE[row.cause]?.[1] ?? ''),
  ]);
  expect(error.message).toContain(`The server said: ${message}`);
});

describe('the real cause is found', () => {
  const raw = JSON.stringify({
    type: 'error',
    error: { message: 'prompt is too long: 9 tokens > 8 maximum' },
  });

  test.each<[string, Reply, string, RegExp]>([
    [
      "in OpenRouter's metadata",
      httpError(400, 'Provider returned error', { metadata: { raw } }),
      'overflow',
      /said: prompt is too long: 9 tokens > 8 maximum$/,
    ],
    [
      'as plain text there',
      httpError(400, 'Provider returned error', { metadata: { raw: 'Bad seed' } }),
      'setup',
      /said: Bad seed$/,
    ],
    [
      "in Gemini's array",
      { status: 400, body: [{ error: { code: 400, message: 'Bad seed' } }] },
      'setup',
      /said: Bad seed$/,
    ],
    [
      "in xAI's string",
      { status: 400, body: { code: 'Invalid argument', error: 'The maximum prompt length is 9' } },
      'overflow',
      /said: The maximum/,
    ],
    [
      "for Z.ai's 1210, which is no overflow",
      httpError(400, 'Invalid API parameter', { code: '1210' }),
      'setup',
      /refused the request/,
    ],
    ['beside a word of 100 KB', httpError(400, 'x'.repeat(100_000)), 'setup', /said: x{400}$/],
  ])('%s', async (_, reply, kind, message) => {
    const { provider, step } = await connected();
    provider.chat.always(reply);
    expect(await failureOf(step())).toMatchObject({ kind, message: expect.stringMatching(message) });
    expect(provider.requests).toHaveLength(1);
  });

  test("Gemini's rate limit is waited out for as long as its message says", async () => {
    const { provider, step, complete } = await connected();
    const limited = (wait: string) => ({
      status: 429,
      body: [
        { error: { message: `You exceeded your current quota.\n* Limit: 5\nPlease retry in ${wait}.` } },
      ],
    });
    provider.extraction.reply(limited('2.1s'));
    expect((await failureOf(complete())).refusal?.retryAfterMs).toBe(2_100);
    provider.chat.reply(limited('3ms'), 'Here.');
    expect((await step()).text).toBe('Here.');
  });
});

test.each(ERROR_PATTERNS.filter(({ cause }) => cause === 'bad-call'))(
  'a call that $provider cannot read is asked for again, and costs the chat no tools',
  async ({ example: { status = 200, message, code } }) => {
    const { provider, step, notices } = await connected();
    provider.chat.reply(httpError(status, message, { code }), 'Here.');
    expect((await step()).text).toBe('Here.');
    expect([provider.chat.last().tools.length, notices]).toEqual([1, []]);
  },
);

describe('an outage inside a stream', () => {
  test.each([
    ['chat', [delta({ role: 'assistant' }), { error: { code: 502, message: 'Upstream failed' } }]],
    [
      'responses',
      [{ type: 'response.failed', response: { error: { code: 'server_error', message: 'Oops' } } }],
    ],
    ['anthropic', [{ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }]],
  ] as const)('is retried before any text, in %s', async (protocol, chunks) => {
    const { provider, step } = await connected({ protocol });
    provider.chat.reply({ chunks: [...chunks] }, 'Here.');
    expect((await step()).text).toBe('Here.');
  });

  test('is not retried after text, which would be shown twice', async () => {
    const { provider, step } = await connected();
    provider.chat.reply({
      chunks: [delta({ content: 'So' }), { error: { code: 502, message: 'Upstream failed' } }],
    });
    await expect(step()).rejects.toThrow(/Upstream failed/);
    expect(provider.requests).toHaveLength(1);
  });
});
