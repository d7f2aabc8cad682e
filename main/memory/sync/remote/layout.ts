// Which file on the branch holds what. Any other file is never read, and is left as it is.
import * as z from 'zod';
import { TacitError } from '../../../../shared/errors.ts';
import type { RemoteProject } from '../../../../shared/sync.ts';
import { parseJsonAs } from '../../../platform/json.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { parseForgets } from '../forgets.ts';
import { cardSchema, type ProjectCard } from '../link.ts';
import { type FactRecord, hashesOf, IDENTITY, recordSchema, withHandEdits } from '../record.ts';
import type { Branch, Tip } from './branch.ts';
import { BRANCH } from './failures.ts';

const FORMAT = 1;
/** A record holds a fact of at most 240 KB, as JSON. */
const MAX_RECORD_BYTES = 2 * 1024 * 1024;
const RECORD = new RegExp(
  `^(?:personal|projects/[0-9a-f]{12})/(?:facts|rules)/[0-9a-f]{2}/(${IDENTITY})\\.json$`,
);
const CARD = /^projects\/([0-9a-f]{12})\/project\.json$/;

export const FORMAT_FILE = 'tacit-sync.json';
export const FORGETS_FILE = 'forgotten.txt';

export const asFile = (value: unknown): string => `${JSON.stringify(value, null, 1)}\n`;
export const formatFile = (): string => asFile({ format: FORMAT });
export const recordFile = (record: FactRecord): string =>
  asFile({ ...record, hashes: record.fact && hashesOf(record.fact) });
export const cardPath = (folder: string): string => `${folder}/project.json`;

/** In subfolders, so that one change sends a short list of names and not all of them. */
export const recordPath = (folder: string, identity: string): string =>
  `${folder}/${identity.slice(0, 2)}/${identity}.json`;

/** Undefined if that is not the path of a record. */
export const identityAt = (path: string): string | undefined => RECORD.exec(path)?.[1];

/** Throws unless this release may read and write the branch. */
export async function readHeader(tip: Tip): Promise<{ forgets: string[] }> {
  const [marker = '', forgets] = await tip.read([FORMAT_FILE, FORGETS_FILE]);
  const format =
    tip.files.size === 0 ? FORMAT : parseJsonAs(marker, z.object({ format: z.number() }))?.format;
  if (format === undefined) {
    const cause = `The remote's branch ${BRANCH} holds something other than Tacit's memory, or is damaged`;
    throw new TacitError(
      'sync',
      `${cause}, so nothing was changed. Delete or rename that branch, and sync again.`,
    );
  }
  if (format > FORMAT) {
    const cause = `A newer Tacit wrote the remote's memory, in format ${format}, so nothing was changed`;
    throw new TacitError('newer-format', `${cause}. Update Tacit on this machine.`);
  }
  return { forgets: parseForgets(forgets) };
}

async function recordTexts(tip: Tip, folder: string): Promise<{ identity: string; text: string }[]> {
  const listed: { path: string; identity: string }[] = [];
  await inSlices(tip.files, ([path, { size }]) => {
    const identity = size <= MAX_RECORD_BYTES && path.startsWith(folder) && identityAt(path);
    if (identity && path === recordPath(folder, identity)) listed.push({ path, identity });
  });
  const texts = await tip.read(listed.map(({ path }) => path));
  return listed.map(({ identity }, at) => ({ identity, text: texts[at] ?? '' }));
}

/** A damaged record counts as absent, so a machine that has the fact sends it again. */
export async function readRecords(
  tip: Tip,
  folder: string,
): Promise<{ records: Map<string, FactRecord>; damaged: string[]; edited: Map<string, FactRecord> }> {
  const [records, edited] = [new Map<string, FactRecord>(), new Map<string, FactRecord>()];
  const damaged: string[] = [];
  await inSlices(await recordTexts(tip, folder), ({ identity, text }) => {
    const record = parseJsonAs(text, recordSchema);
    if (!record?.changes.text?.length) return damaged.push(identity);
    const byHand = withHandEdits(record);
    if (byHand) edited.set(identity, byHand);
    return records.set(identity, byHand ?? record);
  });
  return { records, damaged, edited };
}

/** Undefined if it is absent or damaged. */
export async function readCard(tip: Tip, path: string): Promise<ProjectCard | undefined> {
  const [text = ''] = (tip.files.get(path)?.size ?? 0) <= MAX_RECORD_BYTES ? await tip.read([path]) : [];
  return parseJsonAs(text, cardSchema);
}

/** Kept, since it holds no fact's text and the clone of a remote that nothing syncs with is not. */
let lastListing: { commit: string; projects: (RemoteProject & ProjectCard)[] } | undefined;

/** Downloads the branch only if it has moved since the last call. A project with a damaged card is named by its id. */
export async function listProjects(branch: Branch): Promise<(RemoteProject & ProjectCard)[]> {
  const head = await branch.head();
  if (lastListing?.commit === head) return lastListing.projects;
  const tip = await branch.fetch(head);
  await readHeader(tip);
  const projects = [];
  for (const path of tip.files.keys()) {
    const id = CARD.exec(path)?.[1];
    if (!id) continue;
    const card = (await readCard(tip, path)) ?? { name: id };
    // The record of a removed fact has no such key.
    const facts = (await recordTexts(tip, `projects/${id}/facts`)).filter(({ text }) =>
      text.includes('"fact"'),
    );
    projects.push({ ...card, id, name: card.name.replace(/\p{C}/gu, ''), memories: facts.length });
  }
  lastListing = { commit: tip.commit, projects };
  return projects;
}
