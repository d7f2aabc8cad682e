import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Parser } from '@vscode/tree-sitter-wasm';
import { distPath, unpacked } from './dist-path.ts';

let runtime: Promise<void> | undefined;

/** A parser for one of the grammars that the build ships. Nothing is loaded before the first call. */
export async function loadParser(
  grammar: string,
  folder = unpacked(distPath('workers', 'grammars')),
): Promise<Parser> {
  const wasm = (name: string): string => join(folder, `${name}.wasm`);
  // Read first: without its files the library aborts, where this only throws.
  const bytes = readFileSync(wasm(`tree-sitter-${grammar}`));
  // The library finds itself through __filename as it loads, and an ES module bundle has none.
  globalThis.__filename = fileURLToPath(import.meta.url);
  const { default: treeSitter } = await import('@vscode/tree-sitter-wasm');
  runtime ??= treeSitter.Parser.init({ locateFile: () => wasm('tree-sitter') });
  await runtime;
  return new treeSitter.Parser().setLanguage(await treeSitter.Language.load(bytes));
}
