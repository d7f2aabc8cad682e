import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Memory } from '../../../shared/memory.ts';
import { type Clock, localDay } from '../../platform/clock.ts';
import { passedDate } from '../text/dates.ts';
import { openCheckout } from './checkout/checkout.ts';
import { type Mentions, mentionsIn } from './checkout/mentions.ts';
import type { OutdatedCheck } from './types.ts';

const CHECKED_LENGTH = 4_000;

/** Flags a fact that names a date which has passed, or a file or package script that is gone. */
export function createOutdatedCheck({ folder, clock }: { folder: string; clock: Clock }): OutdatedCheck {
  const checkout = openCheckout(folder);
  // Reading the text is the costly part, and holds for a day. The disk is asked every time.
  const readings = new WeakMap<Memory, Mentions & { day: string; passed: string | undefined }>();

  return (memory) => {
    const now = clock();
    const day = localDay(now);
    let reading = readings.get(memory);
    if (reading?.day !== day) {
      const text = memory.content.slice(0, CHECKED_LENGTH);
      reading = { ...mentionsIn(text), day, passed: passedDate(text, new Date(memory.updatedAt), now) };
      readings.set(memory, reading);
    }
    if (reading.passed) return `${reading.passed} has passed`;
    // A personal memory is about no checkout in particular.
    if (memory.scope === 'personal') return undefined;
    const path = reading.paths.find((named) => checkout.lacksPath(named) && !isMemoryFile(named, memory));
    if (path) return `${path} no longer exists`;
    const script = reading.scripts.find(checkout.lacksScript);
    return script && `the package script ${script} no longer exists`;
  };
}

/** Facts refer to one another by file name, from their own folder or from the top of the memory directory. */
function isMemoryFile(path: string, { file, id, note }: Memory): boolean {
  if (!file || !/\.md$/i.test(path)) return false;
  const top = note ? dirname(file) : join(file, ...id.split('/').map(() => '..'));
  const name = path.replace(/^(?:.*\/)?memory\//, '');
  return [dirname(file), top].some((dir) => existsSync(join(dir, name)));
}
