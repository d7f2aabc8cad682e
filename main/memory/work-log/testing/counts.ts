import type { Counts } from '../log-file.ts';

export const ran = (name: string, ok: number, failed = 0, red = 0): Counts => ({
  section: 'commands',
  name,
  ok,
  failed,
  red,
});

export const edited = (name: string, edits: number): Counts => ({ ...ran(name, edits), section: 'files' });
