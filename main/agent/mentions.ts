// `@` in the composer: finding a file, and attaching the ones that a message names.
import { posix } from 'node:path';
import type { Attachment } from '../../shared/chat.ts';
import { messageOf } from '../../shared/errors.ts';
import { typedText } from '../memory/open.ts';
import { fairShare, headOf } from './clip.ts';
import type { ChatImages } from './images.ts';
import { locate } from './paths.ts';
import { listFiles } from './ripgrep.ts';
import { readTextOrImage, statIfPresent, withUnixLines } from './text-file.ts';

const MAX_SUGGESTIONS = 30;
const MAX_ATTACHMENTS = 20;
const MAX_PATH_LENGTH = 500;
const WINDOW_SHARE = 0.25;

/** `@path`, or `@"a path with spaces"`. After a Latin letter or a digit it is part of an address. */
const MENTION = /(?<![\w.@/-])@(?:"([^"\n]+)"|([^\s@"]+))/g;
/** Where a path can end and the sentence go on: at punctuation that starts no extension, or where Chinese resumes. */
const BREAK = /(?<=.)(?:[,;:!?)\]}>'`#，。、；：！？）]|\.(?!\w))|(?<=\w)\P{ASCII}/gu;

/** The project's files that match, best first: by name, then by path, then by letters in order. */
export async function findFiles(folder: string, query: string): Promise<string[]> {
  if (!(await statIfPresent(folder))) return [];
  const wanted = query.trim().toLowerCase().replaceAll('\\', '/').replace(/^\.\//, '');
  return (await listFiles(folder))
    .map((path) => ({ path, rank: rankOf(path.toLowerCase(), wanted) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
    .slice(0, MAX_SUGGESTIONS)
    .map(({ path }) => path);
}

function rankOf(path: string, wanted: string): number {
  const name = posix.basename(path);
  const rank = [name.startsWith(wanted), name.includes(wanted), path.includes(wanted)].indexOf(true);
  if (rank >= 0) return rank;
  let from = 0;
  for (const letter of wanted) {
    from = path.indexOf(letter, from) + 1;
    if (from === 0) return -1;
  }
  return 3;
}

/** Only what the user typed counts, and only inside the project: pasted text could name any file. */
export async function readMentions(
  folder: string,
  text: string,
  window: number,
  images: ChatImages,
): Promise<Attachment[]> {
  const written = new Set<string>();
  for (const [, quoted, bare] of typedText(text).matchAll(MENTION)) written.add(quoted ?? bare ?? '');

  const found = new Map<string, Attachment>();
  for (const mention of [...written].slice(0, MAX_ATTACHMENTS * 10)) {
    const attachment = await attachmentFor(folder, mention.slice(0, MAX_PATH_LENGTH), images);
    if (attachment && found.set(attachment.path, attachment).size === MAX_ATTACHMENTS) break;
  }

  const attachments = [...found.values()];
  const share = fairShare(
    attachments.map(({ text }) => text),
    Math.floor(window * WINDOW_SHARE),
  );
  return attachments.map(({ text: whole, ...attachment }) => {
    const head = headOf(whole, share);
    const cut = head === whole ? '' : `\n[Cut to fit, in line ${head.split('\n').length}.]`;
    return { ...attachment, text: head + cut };
  });
}

/** Tries the longest reading first, so "see @a.ts." finds `a.ts`. A folder gives the list of its files. */
async function attachmentFor(
  folder: string,
  mention: string,
  images: ChatImages,
): Promise<Attachment | undefined> {
  const breaks = [...mention.matchAll(BREAK)].map(({ index }) => index).reverse();
  for (const end of [mention.length, ...breaks]) {
    const place = await locate(folder, mention.slice(0, end)).catch(() => undefined);
    if (!place || place.warning || place.shown === '.') continue;
    const stats = await statIfPresent(place.real).catch(() => undefined);
    if (!stats) continue;
    try {
      const file = stats.isDirectory()
        ? { text: (await listFiles(place.real)).join('\n') }
        : await readTextOrImage(place, images);
      return file && 'image' in file
        ? { path: place.shown, text: '[An image, sent with this message.]', image: file.image }
        : { path: place.shown, text: withUnixLines(file?.text ?? '') };
    } catch (error) {
      return { path: place.shown, text: `[Not attached: ${messageOf(error)}]`, failure: messageOf(error) };
    }
  }
  return undefined;
}
