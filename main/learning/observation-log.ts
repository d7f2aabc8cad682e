import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent, storageError, writeAtomic } from '../platform/files.ts';
import { parseJson } from './json-file.ts';
import { type Observation, observationSchema } from './observation.ts';

export const MAX_LOG_BYTES = 512 * 1024;

/** What a full log is cut down to. By kind, so that a busy afternoon cannot push out a rare correction. */
const KEPT_BYTES: Record<Observation['kind'], number> = {
  edit: 110_000,
  command: 110_000,
  correction: 70_000,
  denied: 30_000,
};

const NEWLINE = 10;

export interface ObservationLog {
  /** Oldest first, without damaged lines. */
  read(): Promise<readonly Observation[]>;
  /** Call it under the lock. */
  append(observation: Observation): Promise<void>;
}

export function openObservationLog(dir: string): ObservationLog {
  const file = join(dir, 'observations.jsonl');
  let known: { bytes: Buffer; observations: Observation[] } = { bytes: Buffer.alloc(0), observations: [] };

  /** The file is read each time and only the parsing is saved, so nothing outlives a deletion or an edit. */
  async function read(): Promise<readonly Observation[]> {
    const bytes = (await readIfPresent(file)) ?? Buffer.alloc(0);
    const hasGrown =
      known.bytes.at(-1) === NEWLINE && known.bytes.equals(bytes.subarray(0, known.bytes.length));
    const fresh = bytes.toString('utf8', hasGrown ? known.bytes.length : 0).split('\n');
    const parsed = fresh.flatMap((line) => parseJson(line, observationSchema) ?? []);
    known = { bytes, observations: hasGrown ? known.observations.concat(parsed) : parsed };
    return known.observations;
  }

  async function append(observation: Observation): Promise<void> {
    const observations = await read();
    const line = `${JSON.stringify(observation)}\n`;
    if (known.bytes.length + Buffer.byteLength(line) >= MAX_LOG_BYTES) {
      return writeAtomic(file, newestLines([...observations, observation]), { sync: false });
    }
    const isCutOff = known.bytes.length > 0 && known.bytes.at(-1) !== NEWLINE;
    await appendFile(file, isCutOff ? `\n${line}` : line, { mode: 0o600 }).catch((cause) => {
      throw storageError(file, cause);
    });
  }

  return { read, append };
}

function newestLines(observations: Observation[]): string {
  const room = { ...KEPT_BYTES };
  const kept = observations.toReversed().flatMap((observation) => {
    const line = `${JSON.stringify(observation)}\n`;
    room[observation.kind] -= Buffer.byteLength(line);
    return room[observation.kind] >= 0 ? [line] : [];
  });
  return kept.reverse().join('');
}
