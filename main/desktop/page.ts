import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { app, protocol, session } from 'electron';
import { imageHeader } from '../../shared/images.ts';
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

/** `/images/<chat>/<id>` is a chat's image, so the content policy need allow no other source than the page's own. */
export function servePage(readImage: (chatId: string, id: string) => Buffer | undefined): void {
  const dir = distPath('renderer');
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url);
    const [, folder, chatId = '', id = ''] = pathname.split('/');
    if (folder === 'images') {
      const image = readImage(chatId, id);
      return respond(image, image && imageHeader(image)?.mediaType);
    }
    const file = join(dir, pathname);
    const type = CONTENT_TYPES[extname(file)];
    return respond(
      type && file.startsWith(dir + sep) ? await readFile(file).catch(() => undefined) : undefined,
      type,
    );
  });
}

function respond(body: Buffer | undefined, type: string | undefined): Response {
  return type && body
    ? new Response(body as Buffer<ArrayBuffer>, { headers: { 'content-type': type } })
    : new Response(null, { status: 404 });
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
