import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { httpError, type Reply } from '../../e2e/scripted-provider.ts';
import { closedPort } from '../platform/testing/ports.ts';
import { connectModel } from './client.ts';
import { ModelError } from './errors.ts';
import { withRetries } from './patience.ts';
import { connected, failureOf } from './testing/connected.ts';

describe('errors say what to do', () => {
  test('a wrong key is named, and never repeated', async () => {
    const { step, provider } = await connected({ key: 'wrong-key-1234' }, { key: 'right' });
    const error = await failureOf(step());

    expect(error).toMatchObject({
      kind: 'setup',
      code: 'model',
      message: expect.stringMatching(/did not accept the API key/),
    });
    expect(JSON.stringify([error, error.stack, error.cause])).not.toContain('wrong-key');
    expect(provider.requests).toHaveLength(1);
  });

  test('a missing key', async () => {
    const { step } = await connected({}, { key: 'right' });
    await expect(step()).rejects.toThrow(/needs an API key/);
  });

  test('a key pasted with a line break in it is not shown, and one with space around it works', async () => {
    const broken = await connected({ key: 'first-half\nsecond-half' });
    expect((await failureOf(broken.step())).message).toMatch(/^The API key holds a line break(?!.*half)/);
    const padded = await connected({ key: ' right\n' }, { key: 'right' });
    expect((await padded.step()).text).toBe('OK.');
  });

  test('a dead server', async () => {
    const baseUrl = `http://127.0.0.1:${await closedPort()}/v1`;
    const { step } = await connected({ baseUrl });

    await expect(step()).rejects.toThrow(`Could not reach ${baseUrl}: nothing is listening`);
  });

  test('a base URL without its /v1 gets a hint, and nothing is appended', async () => {
    const { provider } = await connected();
    const { step } = await connected({ baseUrl: provider.baseUrl.replace('/v1', '') });
    await expect(step()).rejects.toThrow(/Check the base URL; on many servers it ends in \/v1/);
    expect(provider.requests).toEqual([]);
  });

  test.each(['/', '/chat/completions', '?api-version=1'])('a base URL that ends in %s works', async (end) => {
    const { provider } = await connected();
    const { step, model } = await connected({ baseUrl: provider.baseUrl + end });
    expect((await step()).text).toBe('OK.');
    expect(model.provider).toBe(`scripted at ${provider.baseUrl}`);
  });

  test.each(['', 'localhost:1234'])('"%s" is no base URL', async (baseUrl) => {
    const { step } = await connected({ baseUrl });
    await expect(step()).rejects.toThrow(/must start with http/);
  });

  test.each<[string, Reply, RegExp]>([
    ['a web page', { body: '<!doctype html><title>Home</title>' }, /Check the base URL/],
    ['some other JSON', { body: { ok: true } }, /Check the base URL/],
    [
      'an unknown model',
      httpError(404, 'No such thing', { code: 'model_not_found' }),
      /no model called "scripted"/,
    ],
    [
      "Ollama's unknown model",
      { status: 404, body: { error: 'model "scripted" not found' } },
      /no model called/,
    ],
    [
      'a body with no error field',
      { status: 400, body: { object: 'error', message: 'Bad seed' } },
      /said: Bad seed/,
    ],
    ['a detail field', { status: 422, body: { detail: 'Bad seed' } }, /said: Bad seed/],
    ['a 200 with an error in it', { body: { error: { message: 'Not loaded' } } }, /said: Not loaded/],
    ['a spent quota', httpError(429, 'Check your plan', { code: 'insufficient_quota' }), /quota or balance/],
    ['an empty balance', httpError(402, 'Insufficient Balance'), /quota or balance/],
  ])('%s, with no retry', async (_, reply, message) => {
    const { step, provider, usage } = await connected();
    provider.chat.always(reply);
    await expect(step()).rejects.toThrow(message);
    expect(provider.requests).toHaveLength(1);
    expect(usage).toEqual([]);
  });

  test.each<[string, Reply]>([
    ['OpenAI', httpError(400, 'Too much', { code: 'context_length_exceeded' })],
    ['DeepSeek and OpenRouter', httpError(400, "This model's maximum context length is 65536 tokens.")],
    [
      'vLLM',
      { status: 400, body: { message: "This model's maximum context length is 4096; lower max_tokens" } },
    ],
    ['llama-server', httpError(400, 'Too much', { type: 'exceed_context_size_error' })],
    ['Z.ai, 1261', httpError(400, '超长', { code: '1261' })],
    ['Z.ai, by finish reason', { finish: 'model_context_window_exceeded' }],
    ['a gateway', { status: 413, body: '<html>Too large</html>' }],
  ])('an overflow is recognised from %s', async (_, reply) => {
    const { step, provider } = await connected();
    provider.chat.always(reply);
    expect((await failureOf(step())).kind).toBe('overflow');
    expect(provider.requests).toHaveLength(1);
  });
});

describe('retries', () => {
  test('a passing fault is not seen', async () => {
    const { step, provider } = await connected();
    provider.chat.reply(httpError(429, 'Slow down'), httpError(503, 'Loading'), 'Here.');
    expect((await step()).text).toBe('Here.');
  });

  test.each([408, 409, 429, 500])('a lasting %i costs three requests in all', async (status) => {
    const { step, provider } = await connected();
    provider.chat.always(httpError(status, 'No'));
    expect((await failureOf(step())).kind).toBe('busy');
    expect(provider.requests).toHaveLength(3);
  });

  test('a server that asks for a long wait is not waited for', async () => {
    const { step, provider } = await connected();
    provider.chat.always({ ...httpError(429, 'Later'), headers: { 'retry-after': '3600' } });
    await expect(step()).rejects.toThrow(/limiting the rate/);
    expect(provider.requests).toHaveLength(1);
  });

  test('Stop ends the wait', async () => {
    const stop = new AbortController();
    const refused = vi.fn(async () => {
      setImmediate(() => stop.abort());
      throw new ModelError('busy', 'Later', { retryAfterMs: 29_000 });
    });

    expect((await failureOf(withRetries(stop.signal, refused))).name).toBe('AbortError');
    expect(refused).toHaveBeenCalledOnce();
  });

  test('a request that is stopped after a refusal is reported as stopped', async () => {
    const { step, provider } = await connected();
    provider.chat.always({ ...httpError(429, 'Later'), headers: { 'retry-after': '29' } });
    const stop = new AbortController();
    const failure = failureOf(step({ signal: stop.signal }));
    await expect.poll(() => provider.requests).toHaveLength(1);
    stop.abort();
    expect((await failure).name).toBe('AbortError');
  });
});

describe('what is sent', () => {
  test.each([undefined, 'profile-key'])('holds nothing from the environment (key: %s)', async (key) => {
    const { step, provider } = await connected({ key });
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
      vi.stubEnv(`OPENAI_${name}`, 'from-env');
    vi.stubEnv('OPENAI_BASE_URL', `${provider.baseUrl}/from-env`);
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Team: from-env\nAuthorization: Bearer from-env');
    await step();

    expect(JSON.stringify(provider.chat.last())).not.toContain('from-env');
    expect(provider.chat.last().headers.authorization).toBe(key && `Bearer ${key}`);
  });

  test("goes through the host's fetch", async () => {
    const { connection } = await connected();
    const own = vi.fn(fetch);
    await connectModel(connection, { fetch: own }).complete('Hi', {
      signal: new AbortController().signal,
      purpose: 'chat',
    });
    expect(own).toHaveBeenCalledOnce();
  });
});
