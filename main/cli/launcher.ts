#!/usr/bin/env node
// Starts the command from the chunks in dist/command/. Node's own loaders would compile each of them at every start,
// which takes longer than a short command's work, so the build leaves V8's compiled code beside them.
// It is built as CommonJS, because even an empty ES module makes Node start a quarter slower.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { compiledCodeOf } from './compiled-code.ts';

/** The chunks' `import.meta.url`, from which they find the package and its dependencies. */
const url = pathToFileURL(__filename).href;
const loaded = new Map<string, unknown>();

/** A chunk's `require`. All that is not a chunk is a module of Node's own. */
function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  if (loaded.has(name)) return loaded.get(name);
  const filename = join(__dirname, 'command', name);
  const source = readFileSync(filename);
  const script = new Script(source.toString(), { filename, cachedData: compiledCodeOf(filename, source) });
  const chunk = { exports: {} };
  script.runInThisContext()(chunk, load, loadLater, { url });
  loaded.set(name, chunk.exports);
  return chunk.exports;
}

/** A chunk's `import()`, which may also name an installed package. */
async function loadLater(name: string): Promise<unknown> {
  return name.startsWith('./') ? load(name) : import(name);
}

load('./index.js');
