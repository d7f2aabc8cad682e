// The SDK's two transports, with what they lack: an end to floods, and to all that a server started.
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import spawn from 'cross-spawn';
import { within } from '../../platform/pacing.ts';
import { killTree } from '../../platform/process-tree.ts';
import { endAfterCrash } from '../../platform/process-watchdog.ts';
import type { HttpEntry, StdioEntry } from './config.ts';

const MAX_MESSAGE_BYTES = 10 * 1024 * 1024;
const TOO_LARGE = 'It sent a message of more than 10 MB.';
/** What a program may write between two of our messages. A line counts as at least `LINE_COST`, for its parsing. */
const MAX_OUTPUT_BYTES = 100 * 1024 * 1024;
const LINE_COST = 2_048;
const GRACE_MS = 500;

export interface Surroundings {
  cwd: string;
  env: NodeJS.ProcessEnv;
  fetch?: typeof fetch;
  onStderr(text: string): void;
  /** The server is beyond use, for this reason. */
  onBroken(cause: string): void;
}

/** The SDK's own transport cannot put the program in a process group, so the server behind `npx` would outlive it. */
export function stdioTransport(entry: StdioEntry, { cwd, env, onStderr, onBroken }: Surroundings): Transport {
  const buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });
  let child: ChildProcess;
  let ended: Promise<void>;
  let dismissWatchdog: () => void;
  let written = 0;

  function count(bytes: number): void {
    written += bytes;
    if (written > MAX_OUTPUT_BYTES) onBroken('It wrote without end.');
  }

  function read(chunk: Buffer): void {
    try {
      buffer.append(chunk);
    } catch {
      onBroken(TOO_LARGE);
    }
    for (count(chunk.length); written <= MAX_OUTPUT_BYTES; count(LINE_COST)) {
      try {
        const message = buffer.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // Many servers print a banner or a log line among their messages.
      }
    }
  }

  const transport: Transport = {
    async start() {
      const detached = process.platform !== 'win32';
      child = spawn(entry.command, entry.args, {
        cwd,
        env: { ...env, ...entry.env },
        detached,
        windowsHide: true,
      });
      dismissWatchdog = endAfterCrash(child);
      ended = new Promise((resolve) => child.once('close', () => resolve()));
      child.stdin?.on('error', () => {});
      child.stdout?.on('data', read);
      child.stderr?.setEncoding('utf8').on('data', (text: string) => {
        onStderr(text);
        count(text.length);
      });
      child.on('error', ({ code, message }: NodeJS.ErrnoException) =>
        onBroken(code === 'ENOENT' ? `The program ${entry.command} was not found.` : message),
      );
      child.once('exit', async (code, signal) => {
        // Its last words may still be in the pipes.
        await within(ended, GRACE_MS);
        onBroken(signal ? `It was ended by ${signal}.` : `It exited with code ${code}.`);
      });
      await once(child, 'spawn');
    },
    async send(message) {
      // Answers to the server's own requests do not count, or a flood of pings would pay for itself.
      if ('method' in message) written = 0;
      child.stdin?.write(serializeMessage(message));
    },
    async close() {
      transport.onclose?.();
      if (!child) return;
      for (const pipe of child.stdio) pipe?.destroy();
      const signalled = killTree(child, 'SIGTERM');
      await within(ended, GRACE_MS);
      killTree(child, 'SIGKILL', signalled);
      dismissWatchdog();
    },
  };
  return transport;
}

export function httpTransport(
  { url, headers }: HttpEntry,
  { fetch: send = fetch, onBroken }: Surroundings,
): Transport {
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw new Error('Its URL is not an http(s) address.');
  return new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    async fetch(address, init) {
      const response = await send(address, init);
      if (!response.body) return response;
      let bytes = 0;
      const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, stream) {
          bytes += chunk.length;
          if (bytes > MAX_MESSAGE_BYTES) onBroken(TOO_LARGE);
          else stream.enqueue(chunk);
        },
      });
      // The SDK would wait out its timeout for an answer that was cut off. It reopens the stream of a GET itself.
      response.body.pipeTo(writable).catch((error: unknown) => {
        if (error && init?.method === 'POST') onBroken('The connection broke off.');
      });
      return new Response(readable, response);
    },
  });
}
