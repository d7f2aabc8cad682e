// Git's own servers on loopback, each serving one bare repository until the test ends.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { basename, dirname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

/** `git daemon` cannot be asked for a free port, so it is handed each connection, as inetd would. */
export async function serveByDaemon(repository: string): Promise<string> {
  const options = ['--inetd', '--export-all', '--enable=receive-pack', `--base-path=${dirname(repository)}`];
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const daemon = spawn('git', ['daemon', ...options, repository], { stdio: ['pipe', 'pipe', 'ignore'] });
    socket.on('error', () => undefined).pipe(daemon.stdin.on('error', () => undefined));
    daemon.stdout.pipe(socket);
  });
  return `git://127.0.0.1:${await listen(server)}/${basename(repository)}`;
}

/** `git http-backend` behind Basic authentication. The user `reader` may not push. */
export async function serveByHttp(repository: string, token: string): Promise<string> {
  const server = createHttpServer(async (request, response) => {
    const { authorization = '', ...headers } = request.headers;
    const [user, password] = Buffer.from(authorization.slice('Basic '.length), 'base64')
      .toString()
      .split(':');
    if (password !== token) return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    if (user === 'reader' && request.url?.includes('receive-pack')) return response.writeHead(403).end();
    const [path = '', query] = (request.url ?? '').split('?');
    const env = {
      ...process.env,
      GIT_PROJECT_ROOT: repository,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: user,
      REQUEST_METHOD: request.method,
      PATH_INFO: path.replace(/^\/memory\.git/, ''),
      QUERY_STRING: query,
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
      HTTP_GIT_PROTOCOL: String(headers['git-protocol'] ?? ''),
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin.on('error', () => undefined));
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const lines = output.toString('latin1', 0, end).split('\r\n');
    const { Status = '200', ...rest } = Object.fromEntries(lines.map((line) => line.split(': ')));
    return response.writeHead(Number.parseInt(Status, 10), rest).end(output.subarray(end + 4));
  });
  return `http://127.0.0.1:${await listen(server)}/memory.git`;
}
