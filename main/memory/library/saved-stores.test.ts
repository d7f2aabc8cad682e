import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../platform/testing/folders.ts';
import { openMemory } from '../index.ts';
import stores from './fixtures/stores.json';

type Saved = string | { text: string; encoding: BufferEncoding };

interface Case {
  name: string;
  files: Record<string, Saved>;
  facts?: number;
  finds: string[];
  hides?: string[];
  keeps?: string[];
  types?: Record<string, string>;
}

function bytesOf(saved: Saved) {
  if (typeof saved === 'string') return Buffer.from(saved);
  return Buffer.from(saved.encoding === 'utf16le' ? `\ufeff${saved.text}` : saved.text, saved.encoding);
}

test.each(stores.cases as unknown as Case[])('a directory is read whole and kept: $name', async (store) => {
  const files = Object.entries(store.files).map(([name, saved]) => [name, bytesOf(saved)] as const);
  const dir = tempFolder(Object.fromEntries(files));
  const memory = await openMemory(tempFolder(), { dir });
  onTestFinished(memory.close);

  const listed = await memory.list();
  const holding = (text: string) => listed.find(({ content }) => content.includes(text));
  if (store.facts !== undefined) expect(listed).toHaveLength(store.facts);
  for (const text of store.finds) {
    expect(holding(text), text).toBeDefined();
    expect(await memory.context(text)).toContain(text);
  }
  for (const [text, type] of Object.entries(store.types ?? {})) expect(holding(text)?.type).toBe(type);
  for (const text of store.hides ?? []) {
    expect(JSON.stringify(listed) + (await memory.context(text))).not.toContain(text);
  }

  await memory.remember('One more fact');
  for (const text of store.keeps ?? []) expect(readFileSync(join(dir, 'MEMORY.md'), 'utf8')).toContain(text);
  for (const [name, bytes] of files)
    if (name !== 'MEMORY.md') expect(readFileSync(join(dir, name))).toEqual(bytes);
});
