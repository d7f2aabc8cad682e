// A real model on this machine, for `npm run test:live` and `npm run eval -- --live`.
// TACIT_LIVE_CACHE moves the downloads. TACIT_LIVE_GGUF names a model to use in place of the default.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { llamaProgram, modelFile } from './live-model/install.mjs';

const WINDOW = 8_192;
/** A small model can loop, and on a CPU a full window of that takes an hour. */
const MAX_REPLY_TOKENS = 512;
const START_TIMEOUT_MS = 600_000;

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

async function freePort() {
  const probe = createServer();
  await new Promise((listening) => probe.listen(0, '127.0.0.1', listening));
  const { port } = probe.address();
  await new Promise((closed) => probe.close(closed));
  return port;
}

async function isHealthy(origin) {
  const response = await fetch(`${origin}/health`, { signal: AbortSignal.timeout(5_000) }).catch(() => {});
  return response?.ok ?? false;
}

export async function startLiveModel() {
  const cache = resolve(process.env.TACIT_LIVE_CACHE || beside('../.cache/live-model'));
  const ownModel = process.env.TACIT_LIVE_GGUF;
  if (ownModel && !existsSync(ownModel))
    throw new Error(`TACIT_LIVE_GGUF names ${ownModel}, which does not exist.`);
  const program = await llamaProgram('llama-server', cache);
  const file = ownModel || (await modelFile(cache));
  const model = basename(file, '.gguf');
  const port = await freePort();
  const options = {
    model: file,
    alias: model,
    host: '127.0.0.1',
    port,
    'ctx-size': WINDOW,
    'n-predict': MAX_REPLY_TOKENS,
    parallel: 1,
    temp: 0,
    ...(ownModel ? {} : { 'chat-template-file': beside('live-model/chat-template.jinja') }),
  };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const server = spawn(program, [...args, '--jinja'], {
    stdio: ['ignore', 'ignore', 'pipe'],
    // Threads that spin while they wait starve each other on a busy machine.
    env: { OMP_WAIT_POLICY: 'passive', ...process.env },
  });

  let log = '';
  let running = true;
  const note = (text) => {
    log = `${log}${text}`.slice(-2_000);
  };
  const kill = () => server.kill('SIGKILL');
  server.stderr.on('data', note);
  server.on('error', note);
  process.once('exit', kill);
  const closed = new Promise((done) => server.once('close', done)).then(() => {
    running = false;
    process.off('exit', kill);
  });
  const stop = async () => {
    kill();
    await closed;
  };

  const origin = `http://127.0.0.1:${port}`;
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await isHealthy(origin))) {
    if (!running || Date.now() > deadline) {
      await stop();
      throw new Error(`llama-server did not start with ${file}. The end of its log:\n${log}`);
    }
    await sleep(500);
  }
  return { baseUrl: `${origin}/v1`, model, window: WINDOW, stop };
}
