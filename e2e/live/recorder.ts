// Stands between the app and a real model server, to keep a copy of each request.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { PROTOCOLS } from '../../shared/presets.ts';
import { PATHS } from '../scripted-provider.ts';
import { readRequest, type SentRequest } from '../scripted-request.ts';

export interface Recorder {
  baseUrl: string;
  requests: SentRequest[];
  /** The path and status of each request to the model that the server refused. */
  refusals: string[];
  close(): void;
}

export async function startRecorder(target: string): Promise<Recorder> {
  const requests: SentRequest[] = [];
  const refusals: string[] = [];
  const server = createServer(async (incoming, response) => {
    const { method, url = '', headers } = incoming;
    const body = await readText(incoming);
    const protocol = PROTOCOLS.find((one) => PATHS[one] === url);
    if (protocol) requests.push(readRequest(protocol, headers, body));
    const forwarded = request(new URL(url, target), { method, headers }, (answer) => {
      if (protocol && answer.statusCode !== 200) refusals.push(`${url} ${answer.statusCode}`);
      response.writeHead(answer.statusCode ?? 502, answer.headers);
      answer.on('error', () => response.destroy()).pipe(response);
    });
    response.on('close', () => forwarded.destroy());
    forwarded.on('error', () => response.destroy()).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return { baseUrl, requests, refusals, close: () => server.close().closeAllConnections() };
}
