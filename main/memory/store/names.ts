import { randomBytes } from 'node:crypto';

const NAME_LENGTH = 48;
const NUMBERED_NAMES = 9;
/** The store's own files, and the device names of Windows. */
const RESERVED = /^(memory|work-log|con|prn|aux|nul|(com|lpt)[0-9¹²³])$/i;
const SAFE_SEGMENT = /^[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_ .-]{0,58}[\p{L}\p{M}\p{N}_])?$/u;

/** A readable id that is a valid file name everywhere. `wish` is kept if it already is one. */
export function freeName(title: string, wish: string | undefined, isTaken: (id: string) => boolean): string {
  const base = wish !== undefined && isSafe(wish) ? wish : slugOf(wish ?? title);
  for (let tries = 1; ; tries++) {
    const suffix = tries > NUMBERED_NAMES ? randomBytes(3).toString('hex') : tries;
    const id = tries === 1 ? base : `${base}-${suffix}`;
    if (!isTaken(id)) return id;
  }
}

/** Equal for names that Windows or macOS would take for the same file. */
export function foldName(id: string): string {
  return id.normalize().toUpperCase().toLowerCase();
}

function isSafe(id: string): boolean {
  return SAFE_SEGMENT.test(id) && !RESERVED.test(id.split('.', 1)[0]?.trim() ?? '');
}

function slugOf(title: string): string {
  const words = title
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  const whole = [...(words ?? ['fact']).join('-')];
  const lastBreak = whole.lastIndexOf('-', NAME_LENGTH);
  const end = whole.length > NAME_LENGTH && lastBreak > NAME_LENGTH / 2 ? lastBreak : NAME_LENGTH;
  const slug = whole.slice(0, end).join('');
  return RESERVED.test(slug) ? `${slug}-fact` : slug;
}
