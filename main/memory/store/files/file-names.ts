// Which files in a memory directory are facts, and their ids. Paths are relative, with forward slashes.
import { INDEX_FILE, WORK_LOG_FILE } from './disk.ts';

/** `NOTE.MD` keeps its extension in its id, so that an id alone names its file and `NOTE.md` can lie beside it. */
const OTHER_CASE = /\.(?:MD|Md|mD)(?:\.md)*$/;
/** The name of the index or the work log among other words: "MEMORY 2", "backup/MEMORY". */
const NAMED_AFTER_OWN_FILE = /^(?<prefix>.*?)(?<name>MEMORY|work-log)(?![\p{L}\p{N}])(?<suffix>[^/]*)\.md$/iu;
/** What people add to the name of a copy, or call its folder: "-backup", ".old", "-2027-01-01". */
const KEPT_BY_HAND = /(?<![a-z])(?:backups?|bak|old|orig(?:inal)?|copy|prev(?:ious)?|20\d\d)(?![a-z])/i;
const COPY_SUFFIXES = [
  // Dropbox and Nextcloud: " (conflicted copy 2027-01-01)", in the user's language. Google Drive: " (1)"
  /^ ?[([].*[)\]]$/,
  // Syncthing: ".sync-conflict-20270101-093000-ABCDEF7". ownCloud: "_conflict-20270101-093000"
  /conflict.*\d{4}/i,
  // iCloud: " 2". File managers: " copy", " - Copy (2)"
  /^ (?:\d+|(?:- )?copy\b.*)$/i,
  // OneDrive adds the computer's name
  /^-(?:DESKTOP-|LAPTOP-|.*(?:MacBook|iMac|Mac mini|-PC\b))/,
];
const INDEX_ENTRY = /^\s{0,8}[-*+] \[.{0,500}?\]\((?!\w+:)[^)\n]{1,500}\.md>?\)/m;

/** Undefined for a file that is not Markdown. */
export function idOf(path: string): string | undefined {
  if (OTHER_CASE.test(path)) return path;
  return path.endsWith('.md') ? path.slice(0, -3) : undefined;
}

export function fileOf(id: string): string {
  return OTHER_CASE.test(id) ? id : `${id}.md`;
}

/** Hidden names are editors' and other programs' own. */
export function isIgnored(path: string): boolean {
  if (path.startsWith('.') || path.includes('/.') || path === INDEX_FILE || path === WORK_LOG_FILE)
    return true;
  return process.platform !== 'linux' && path.toLowerCase() === INDEX_FILE.toLowerCase();
}

/**
 * Says so if this is a backup of the index or the work log, or a copy that a sync tool left. Read as a fact, it
 * would keep forgotten lines in the prompt. A computer can have any name, so a list of facts gives one away too.
 */
export function whyCopy(path: string, content: string): string | undefined {
  const { prefix, name, suffix } = NAMED_AFTER_OWN_FILE.exec(path)?.groups ?? {};
  if (suffix === undefined) return undefined;
  const original = name?.toUpperCase() === 'MEMORY' ? INDEX_FILE : WORK_LOG_FILE;
  const listsFacts = original === INDEX_FILE && INDEX_ENTRY.test(content);
  const isNamedAsCopy =
    KEPT_BY_HAND.test(`${prefix} ${suffix}`) || (!prefix && COPY_SUFFIXES.some((each) => each.test(suffix)));
  // In other capitals, "memory" is also a word that a fact may be about, so one sign is not enough.
  const isCopy = original === `${name}.md` ? listsFacts || isNamedAsCopy : listsFacts && isNamedAsCopy;
  if (!isCopy) return undefined;
  return `It looks like a backup or a conflicted copy of ${original}, so it is not used. Move what you need into ${original}, then delete it.`;
}
