// Sync as the window and the command see it: choose a remote, turn stores on and off, and run.
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import { NEW_PROJECT, type Pairing, type SyncStatus } from '../../../shared/sync.ts';
import type { Clock } from '../../platform/clock.ts';
import { writeAtomic } from '../../platform/files.ts';
import { locateProject, personalDir, projectsSharing } from '../project/location.ts';
import { recordProject } from '../project/project-record.ts';
import { exchange, type Linked } from './exchange.ts';
import { type Link, linkProblems, type ProjectCard, readLink, syncConflicts, writeLink } from './link.ts';
import { cardOf, findPairs, newProjectId } from './pairing.ts';
import { ledgerFile, linkFile, remoteFile } from './places.ts';
import { withBranch, withClone } from './remote/branch.ts';
import { withoutPassword } from './remote/failures.ts';
import { listProjects } from './remote/layout.ts';
import { readText } from './text-files.ts';
import type { Sync, SyncReport, SyncTarget } from './types.ts';

const pairedId = ({ folder }: Link): string => folder.replace('projects/', '');

export function createSync(root: string, clock: Clock, signal?: AbortSignal): Sync {
  const personal = personalDir(root);
  const chosenRemote = async (): Promise<string | undefined> => (await readText(remoteFile(root)))?.trim();

  async function requireRemote(): Promise<string> {
    const remote = await chosenRemote();
    if (!remote) throw new TacitError('not-found', 'Choose a remote for sync first.');
    return remote;
  }

  /** By memory directory. */
  async function activeLinks(dirs = [personal, ...projectsSharing(personal)]): Promise<Map<string, Link>> {
    const links = await Promise.all(dirs.map(async (dir) => [dir, await readLink(dir)] as const));
    return new Map(links.flatMap(([dir, link]) => (link && !link.off ? [[dir, link] as const] : [])));
  }

  /** A clone that no sync visits would keep what is forgotten later. */
  function dropIfUnused(remote: string): Promise<void> {
    return withClone(root, remote, async (drop) => {
      if (![...(await activeLinks()).values()].some((link) => link.remote === remote)) await drop();
    });
  }

  /** Where `next` gives no link, a damaged one is deleted. */
  async function changeLink(
    memoryDir: string,
    next: (link: Link | undefined) => Link | undefined,
  ): Promise<void> {
    const remote = (await readLink(memoryDir))?.remote ?? (await chosenRemote());
    const write = async (): Promise<void> => {
      const link = next(await readLink(memoryDir));
      if (link) await writeLink(memoryDir, link);
      else if (existsSync(linkFile(memoryDir))) rmSync(linkFile(memoryDir));
    };
    if (!remote || !existsSync(linkFile(memoryDir))) return write();
    await withClone(root, remote, write);
    await dropIfUnused(remote);
  }

  function turnOn(memoryDir: string, wanted: Link): Promise<void> {
    return changeLink(memoryDir, (link) => {
      const isSame = link?.remote === wanted.remote && link.folder === wanted.folder && !link.off;
      return isSame ? link : wanted;
    });
  }

  const turnOff = (memoryDir: string): Promise<void> =>
    changeLink(memoryDir, (link) => link && { ...link, off: true });

  async function lookUp(
    folder: string,
    remote: string,
  ): Promise<Pairing & { card: ProjectCard; taken: Set<string> }> {
    const location = await locateProject(folder, root);
    const card = await cardOf(location.folder);
    const others = [...(await activeLinks())].filter(
      ([dir, link]) => dir !== location.memoryDir && link.remote === remote,
    );
    const taken = new Set(others.map(([, link]) => pairedId(link)));
    const earlier = await readLink(location.memoryDir);
    const all = await withBranch({ root, remote, signal }, listProjects);
    const cards = new Map(all.map((project) => [project.id, project]));
    const { match: id, candidates } =
      earlier && (earlier.remote === remote || cards.has(pairedId(earlier)))
        ? { match: pairedId(earlier), candidates: [] as string[] }
        : findPairs(card, cards, taken);
    const match = id === undefined ? undefined : (cards.get(id) ?? { id, name: card.name, memories: 0 });
    // A folder that lost its link may have been paired by hand with any project, and a damaged card fits any folder.
    const isLost = !earlier && existsSync(ledgerFile(location.memoryDir));
    const possible = all.filter(
      ({ id, name }) => candidates.includes(id) || (!match && (isLost || name === id)),
    );
    return { card, taken, all, match, candidates: possible };
  }

  async function runWith(remote: string, targets: SyncTarget[]): Promise<SyncReport[]> {
    const linked: Linked[] = [];
    await withBranch({ root, remote, signal }, async (branch) => {
      // Read under the lock, since it may have been turned off while this waited.
      for (const target of targets) {
        const link = await readLink(target.engine.collections[target.scope].dir);
        if (link?.remote === remote && !link.off) linked.push({ ...target, link, sent: 0, received: 0 });
      }
      const job = { root, branch, signal, now: () => clock().toISOString() };
      // Of two clones of one project, the first goes again for what the second brought.
      const again = linked.filter(({ link }, at) =>
        linked.slice(at + 1).some((later) => later.link.folder === link.folder),
      );
      // A remote that is out of reach fails once, and a store that cannot be read does not hold up another.
      await branch.head();
      await attemptEach([...linked, ...again], (target) => exchange(job, target));
    });
    return Promise.all(
      linked.map(async ({ engine, scope, link, sent, received }) => ({
        scope,
        ...statusOf(link),
        sent,
        received,
        conflicts: await syncConflicts(engine.collections[scope]),
      })),
    );
  }

  return {
    personalDir: personal,
    remote: async () => withoutPassword((await chosenRemote()) ?? '') || undefined,
    async chooseRemote(url) {
      const remote = checkedRemote(url);
      await withBranch({ root, remote, signal }, (branch) => branch.head()).finally(() =>
        dropIfUnused(remote),
      );
      await writeAtomic(remoteFile(root), `${remote}\n`);
    },
    async pairing(folder) {
      const remote = await requireRemote();
      const { match, candidates, all } = await lookUp(folder, remote).finally(() => dropIfUnused(remote));
      return { match, candidates, all };
    },
    async turnOn(folder, pair) {
      const remote = await requireRemote();
      try {
        const found = await lookUp(folder, remote);
        const isUsed = (id: string): boolean =>
          found.taken.has(id) || found.all.some((each) => each.id === id);
        const id = chosenId(found, pair) ?? newProjectId(found.card, isUsed);
        const location = await locateProject(folder, root);
        await recordProject(location);
        await turnOn(location.memoryDir, { remote, folder: `projects/${id}`, card: found.card });
      } finally {
        await dropIfUnused(remote);
      }
    },
    turnOnPersonal: async () => turnOn(personal, { remote: await requireRemote(), folder: 'personal' }),
    turnOff,
    async disconnect() {
      for (const dir of [personal, ...projectsSharing(personal)]) await turnOff(dir);
      rmSync(remoteFile(root), { force: true });
    },
    async status(memoryDir) {
      if ((await linkProblems([memoryDir])).length > 0)
        return statusOf({ remote: (await chosenRemote()) ?? '' });
      const link = await readLink(memoryDir);
      return link && !link.off ? statusOf(link) : undefined;
    },
    projects: async () => [...(await activeLinks(projectsSharing(personal))).keys()],
    async run(targets) {
      const dirs = targets.map(({ engine, scope }) => engine.collections[scope].dir);
      const remotes = new Set([...(await activeLinks(dirs)).values()].map(({ remote }) => remote));
      // One remote that is out of reach does not hold up another, and neither does a damaged link.
      const reports = await attemptEach(remotes, (remote) => runWith(remote, targets));
      const [problem] = await linkProblems(dirs);
      if (problem) throw new TacitError('sync', `${problem.file}: ${problem.reason}`);
      return reports.flat();
    },
  };
}

/** In turn. The first failure is thrown once all have been tried. */
async function attemptEach<T, R>(items: Iterable<T>, work: (item: T) => Promise<R>): Promise<R[]> {
  const outcomes: Promise<R>[] = [];
  for (const item of items) {
    outcomes.push(work(item));
    await Promise.allSettled(outcomes);
  }
  return Promise.all(outcomes);
}

function statusOf({ remote, last }: Pick<Link, 'remote' | 'last'>): SyncStatus {
  const { syncedAt, missing = 0, warnings = [] } = last ?? {};
  return { remote: withoutPassword(remote), syncedAt, missing, warnings };
}

/** Undefined for a memory of its own. */
function chosenId({ match, candidates, all }: Pairing, pair: string | undefined): string | undefined {
  if (pair === NEW_PROJECT) return undefined;
  if (pair === undefined && candidates.length === 0) return match?.id;
  const [named, ...more] = [...new Set(all.concat(match ?? []))].filter(
    ({ id, name }) => id === pair || name === pair,
  );
  if (named && more.length === 0) return named.id;
  const cause =
    pair === undefined
      ? 'It is not certain which project on the remote this is'
      : `"${pair}" does not name one project on the remote`;
  const choices = (pair === undefined ? candidates : all).map(
    ({ id, name, memories }) =>
      `\n  --pair ${id}  ${name}, with ${memories} ${memories === 1 ? 'memory' : 'memories'}`,
  );
  throw new TacitError(
    'invalid-argument',
    `${cause}, so sync was not turned on. Add one of these:${choices.join('')}\n  --pair ${NEW_PROJECT}  a memory of its own`,
  );
}

/** A path is made absolute. git would take an address that starts with a dash for an option, and one with `::` for a program. */
function checkedRemote(given: string): string {
  const url = given.trim();
  if (url === '' || /^-|^\w+::|\p{Cc}/u.test(url))
    throw new TacitError(
      'invalid-argument',
      'That is not the address of a git repository. Give one such as git@example.com:you/memory.git.',
    );
  return /^[^/\\]{2,}:/.test(url) ? url : resolve(url.replace(/^~(?=$|[\\/])/, homedir()));
}
