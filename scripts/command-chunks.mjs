// Writes the command's chunks as main/cli/launcher.ts loads them: each is a function, with its compiled code beside it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

/** Larger chunks are mostly libraries, of which a run uses little. */
const MAX_COMPILED_BYTES = 300 * 1024;

/** esbuild splits only ES modules, and V8's compiled code can be given only to a script. */
const AS_FUNCTION = {
  format: 'cjs',
  define: { 'import.meta': '__meta' },
  banner: '(function (module, require, __import, __meta) { "use strict";',
  footer: '})',
};

export const commandChunks = {
  name: 'command-chunks',
  setup(build) {
    build.onEnd(async ({ outputFiles = [] }) => {
      for (const { path, text } of outputFiles) {
        // A script has no `import()`. esbuild's stand-in calls `require`, which tree-sitter uses as a name of its own.
        const script = text.replace(/\bimport(?=\("[^"]+"\))/g, '__import');
        const { code: source } = await build.esbuild.transform(script, AS_FUNCTION);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, source);
        if (source.length <= MAX_COMPILED_BYTES) writeFileSync(`${path}.v8`, compile(source, basename(path)));
      }
    });
  },
};

/** The code of every function, then the checksum that main/cli/compiled-code.ts expects. */
function compile(source, filename) {
  // V8 would put off each function until its first call. The flag goes back first, as the code records the flags.
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  setFlagsFromString('--lazy');
  const code = script.createCachedData();
  const origin = crc32(source, crc32(`${process.version} ${process.platform} ${process.arch}`));
  const checksum = Buffer.alloc(4);
  checksum.writeUInt32LE(crc32(code, origin));
  return Buffer.concat([code, checksum]);
}
