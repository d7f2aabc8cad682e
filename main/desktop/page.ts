import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { app, protocol, session } from 'electron';
import { distPath } from '../platform/dist-path.ts';

const SCHEME = 'tacit';
export const PAGE_URL = `${SCHEME}://app/index.html`;

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** A scheme of its own gives the page no access to `file:`. Electron wants it declared before it is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function servePage(): void {
  const dir = distPath('renderer');
  protocol.handle(SCHEME, async ({ url }) => {
    const file = join(dir, new URL(url).pathname);
    const type = CONTENT_TYPES[extname(file)];
    const body = type && file.startsWith(dir + sep) ? await readFile(file).catch(() => undefined) : undefined;
    return type && body
      ? new Response(body, { headers: { 'content-type': type } })
      : new Response(null, { status: 404 });
  });
}

/** Script in this page could approve a command, so it goes nowhere, opens nothing and is granted nothing. */
export function confinePages(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would download dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-navigate', (event) => {
      if (event.url !== PAGE_URL) event.preventDefault();
    });
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}
