// What is bundled, and how. Libraries are bundled too: it halves start-up time and keeps installs small.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { commandChunks } from './command-chunks.mjs';
import { root } from './shell.mjs';

const common = {
  absWorkingDir: root,
  bundle: true,
  outdir: 'dist',
  logLevel: 'warning',
  legalComments: 'eof',
};

const node = {
  ...common,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['electron', '@vscode/ripgrep'],
  // Bundled CommonJS libraries call require for Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
};

/** The MCP SDK keeps all of zod alive, and with it 360 KB of translations that would be read at every start. */
const zodInEnglish = {
  name: 'zod-in-english',
  setup(build) {
    build.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

const split = { ...node, splitting: true, chunkNames: 'chunks/[name]-[hash]' };

/** The hook before a tool call, which opens a project only when a guard may apply. */
const OPENS_NO_PROJECT = /\/(hook|tool-call)\.ts$/;

/**
 * esbuild makes a chunk for each set of `import()` calls that reach a file, which would cut the code that opens
 * a project into some thirty files, and each costs start-up time. When every such call reaches all of it, it is one.
 */
const openInOneChunk = {
  name: 'open-in-one-chunk',
  setup(build) {
    build.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' && !OPENS_NO_PROJECT.test(path)
        ? { path: relative(root, join(resolveDir, path)), namespace: 'lazy' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `import './main/memory/open.ts'; export * from ${JSON.stringify(join(root, path))};`,
      resolveDir: root,
    }));
  },
};

/** `main/…/graph.worker.ts` becomes `dist/workers/graph.js`. */
const workers = readdirSync(join(root, 'main'), { recursive: true })
  .filter((file) => file.endsWith('.worker.ts'))
  .map((file) => ({ in: join('main', file), out: `workers/${basename(file, '.worker.ts')}` }));

export const targets = {
  // Less text to parse before the window opens. Names stay, so a stack trace can still be read.
  desktop: {
    ...split,
    minifyWhitespace: true,
    minifySyntax: true,
    plugins: [zodInEnglish],
    entryPoints: { desktop: 'main/index.ts' },
  },
  library: { ...split, plugins: [openInOneChunk], entryPoints: { library: 'main/memory/index.ts' } },
  launcher: {
    ...node,
    entryPoints: { cli: 'main/cli/launcher.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    banner: {},
  },
  cli: {
    ...split,
    entryPoints: ['main/cli/index.ts'],
    outdir: 'dist/command',
    chunkNames: '[name]-[hash]',
    banner: {},
    write: false,
    plugins: [zodInEnglish, openInOneChunk, commandChunks],
  },
  workers: { ...node, entryPoints: workers },
  // A sandboxed preload cannot be an ES module.
  preload: {
    ...common,
    entryPoints: { preload: 'preload/index.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    external: ['electron'],
  },
  renderer: {
    ...common,
    entryPoints: [
      'renderer/index.tsx',
      'renderer/index.html',
      { in: 'renderer/ui/code/highlight.worker.ts', out: 'highlight' },
    ],
    outdir: 'dist/renderer',
    format: 'esm',
    target: 'chrome140',
    splitting: true,
    minify: true,
    loader: { '.html': 'copy', '.svg': 'file' },
    define: { 'process.env.NODE_ENV': '"production"' },
  },
};

/** Files that are read at run time, as [source, place under dist/]. */
const assets = [
  // The installers' icon has sixteen times the pixels, which the window would wait for at every start.
  ['assets/window-icon.png', 'icon.png'],
  ...['', '-typescript', '-tsx', '-javascript', '-python', '-go', '-rust', '-bash'].map((grammar) => [
    `node_modules/@vscode/tree-sitter-wasm/wasm/tree-sitter${grammar}.wasm`,
    `workers/grammars/tree-sitter${grammar}.wasm`,
  ]),
  ['node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm', 'wasm/onnxruntime.wasm'],
];

export function copyAssets() {
  for (const [from, to] of assets) cpSync(join(root, from), join(root, 'dist', to), { recursive: true });
  // `node dist/cli.js` runs the command too.
  const script = `#!/usr/bin/env node\n${node.banner.js}\nrequire('./cli.cjs');\n`;
  writeFileSync(join(root, 'dist', 'cli.js'), script, { mode: 0o755 });
}
