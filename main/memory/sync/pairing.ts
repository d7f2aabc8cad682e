// Which project on the remote a folder is. Its path never tells.
import { hash, randomBytes } from 'node:crypto';
import { basename, sep } from 'node:path';
import { fingerprintOf } from '../../platform/fingerprint.ts';
import type { ProjectCard } from './link.ts';

export async function cardOf(folder: string): Promise<ProjectCard> {
  const { git } = await fingerprintOf(folder);
  const isKnown = git && (git.origin || git.firstCommits?.length);
  return {
    name: basename(folder),
    ...(isKnown && {
      git: { within: git.within.replaceAll(sep, '/'), firstCommits: git.firstCommits, origin: git.origin },
    }),
  };
}

/** `taken` are the ids that other folders on this machine are paired with. */
export function findPairs(
  { git: here }: ProjectCard,
  cards: ReadonlyMap<string, ProjectCard>,
  taken: ReadonlySet<string>,
): { match?: string; candidates: string[] } {
  const idsWhere = (test: (there: ProjectCard['git'], id: string) => unknown): string[] =>
    [...cards].filter(([id, { git }]) => test(git, id)).map(([id]) => id);
  if (!here) return { candidates: idsWhere((there, id) => !there && !taken.has(id)) };

  const sameAddress = idsWhere(
    (there) => there?.within === here.within && here.origin && there.origin === here.origin,
  );
  const sameStart = idsWhere(
    (there) =>
      there?.within === here.within &&
      there.firstCommits?.some((commit) => here.firstCommits?.includes(commit)),
  );
  const [only, ...more] = sameAddress.length > 0 ? sameAddress : sameStart;
  if (only === undefined) return { candidates: [] };
  // Forks, and projects made from one template, start with the same commit.
  const mayBeFork =
    sameAddress.length === 0 && (taken.has(only) || (here.origin && cards.get(only)?.git?.origin));
  return more.length > 0 || mayBeFork ? { candidates: [only, ...more] } : { match: only, candidates: [] };
}

/** Two machines that start the same repository's memory at the same moment choose the same id. */
export function newProjectId({ git }: ProjectCard, isUsed: (id: string) => boolean): string {
  const id = git && hash('sha256', `${git.origin ?? git.firstCommits?.at(-1)} ${git.within}`).slice(0, 12);
  return id && !isUsed(id) ? id : randomBytes(6).toString('hex');
}
