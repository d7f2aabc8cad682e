import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A built file, such as a worker. Found through the package, so it holds from source, bundle and archive. */
export function distPath(...segments: string[]): string {
  const manifest = createRequire(import.meta.url).resolve('tacit/package.json');
  return join(dirname(manifest), 'dist', ...segments);
}

/** Neither a program nor a worker can be started from inside Electron's archive. */
export function unpacked(path: string): string {
  return path.replace(/\.asar(?=[\\/])/, '.asar.unpacked');
}
