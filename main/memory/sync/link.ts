// A link ties one memory directory to a folder on a remote's branch.
import { existsSync } from 'node:fs';
import * as z from 'zod';
import type { FileProblem, Memory } from '../../../shared/memory.ts';
import { writeAtomic } from '../../platform/files.ts';
import { parseJsonAs } from '../../platform/json.ts';
import type { Collection } from '../store/collection.ts';
import { tokenOf } from '../store/scopes.ts';
import { linkFile } from './places.ts';
import { readText } from './text-files.ts';

/** What tells a project on any machine. `origin` is a hash of its repository's address. */
export const cardSchema = z.object({
  name: z.string().max(300),
  git: z
    .object({
      within: z.string(),
      firstCommits: z.array(z.string()).optional(),
      origin: z.string().optional(),
    })
    .optional(),
});
export type ProjectCard = z.infer<typeof cardSchema>;

const linkSchema = z.object({
  remote: z.string(),
  folder: z.string().regex(/^(personal|projects\/[0-9a-f]{12})$/),
  card: cardSchema.optional(),
  /** The link is kept, so that the project need not be paired again. */
  off: z.literal(true).optional(),
  last: z
    .object({
      syncedAt: z.string().optional(),
      /** The remote's commit and a hash of this machine's side. While both stay, there is nothing to do. */
      state: z.string().optional(),
      /** How many forgets this store had been through. */
      forgets: z.number().optional(),
      /** Each pair is two tokens of memories. */
      conflicts: z.array(z.tuple([z.string(), z.string()])),
      missing: z.number(),
      warnings: z.array(z.string()),
    })
    .optional(),
});
export type Link = z.infer<typeof linkSchema>;

/** Undefined if there is none, and also if it is damaged, which `linkProblems` tells. */
export async function readLink(memoryDir: string): Promise<Link | undefined> {
  return parseJsonAs((await readText(linkFile(memoryDir))) ?? '', linkSchema);
}

export async function linkProblems(memoryDirs: readonly string[]): Promise<FileProblem[]> {
  const reason =
    'It is damaged, so this memory does not sync. Switch its sync off and on in Settings, or run: tacit sync setup <git url>, with --personal for personal memory. What changed or was forgotten meanwhile then goes out.';
  const problems: FileProblem[] = [];
  for (const dir of memoryDirs)
    if (existsSync(linkFile(dir)) && !(await readLink(dir))) problems.push({ file: linkFile(dir), reason });
  return problems;
}

export function writeLink(memoryDir: string, link: Link): Promise<void> {
  return writeAtomic(linkFile(memoryDir), `${JSON.stringify(link, null, 2)}\n`);
}

/** The pairs that two machines made of one fact, and of which both are still here. The older of each is first. */
export async function syncConflicts(collection: Collection): Promise<[Memory, Memory][]> {
  const pairs = (await readLink(collection.dir))?.last?.conflicts ?? [];
  const byToken = new Map(pairs.length > 0 ? collection.all().map((each) => [tokenOf(each), each]) : []);
  return pairs.flatMap((tokens): [Memory, Memory][] => {
    const [one, other] = tokens.map((token) => byToken.get(token));
    if (!one || !other) return [];
    return [one.updatedAt <= other.updatedAt ? [one, other] : [other, one]];
  });
}
