import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import Store from 'electron-store';
import * as z from 'zod';
import { type Alert, readText } from '../chat/saved/json-file.ts';
import { parseJsonAs } from '../platform/json.ts';

export type Stored = Store<Record<string, unknown>>;

const anyObject = z.record(z.string(), z.unknown());

/** An owner-only JSON file in the user data directory. A damaged one is set aside, never overwritten. */
export function openStored(dir: string, name: string, alert: Alert): Stored {
  const file = join(dir, `${name}.json`);
  if (existsSync(file) && !parseJsonAs(readText(file) ?? '', anyObject)) {
    const aside = `${file}.damaged-${Date.now()}`;
    renameSync(file, aside);
    alert(
      `${name}.json was damaged, so Tacit started without it. Chats and memories are untouched. The file is at ${aside}.`,
    );
  }
  return new Store({
    cwd: dir,
    name,
    configFileMode: 0o600,
    accessPropertiesByDotNotation: false,
    deserialize: (text) => JSON.parse(text.replace(/^\uFEFF/, '')),
  });
}
