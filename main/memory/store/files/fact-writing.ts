// Import this on demand: it loads the YAML library, which a command that only reads should not pay for.

import {
  Document,
  isCollection,
  isMap,
  isNode,
  isScalar,
  Pair,
  parseDocument,
  Scalar,
  visit,
  YAMLMap,
  YAMLSeq,
} from 'yaml';
import type { Guard } from '../../../../shared/guard.ts';
import { DEFAULT_IMPORTANCE } from '../checks.ts';
import type { StoredMemory } from '../memory-store.ts';
import { checksum, holdsLostWord, titleOf } from '../wording.ts';
import { bodyHash } from './fact.ts';
import { readLines, splitFrontMatter } from './front-matter.ts';
import { lineWording } from './index-line.ts';

/** The file that is being replaced. */
interface Earlier extends Pick<StoredMemory, 'id' | 'content'> {
  text: string;
  guardFault?: string;
}

/** ZCode reads no further than this. */
const MAX_FRONT_MATTER_LINES = 30;
/** Every scalar is a string in this schema, so that `1.10` is written back as it was typed. */
const SCHEMA = { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' } as const;
/** One value a line, quoted as JSON, which `readLines` takes without the library. */
const STYLE = { lineWidth: 0, doubleQuotedAsJSON: true, flowCollectionPadding: false, directives: false };
/** Text that no YAML reader, of any version, takes for a number, a date or a keyword. */
const PLAIN = /^(?!(?:true|false|null|yes|no|on|off|y|n)$)\p{L}[\p{L}\p{M}\p{N} _.,/()'+=;?!@%…，。、-]*$/iu;
/** JSON leaves these as they are, but YAML bars them or breaks lines at them. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** A fact's file. It keeps the earlier one's comments, and the keys that Tacit does not know. */
export function renderFact(stored: StoredMemory, earlier?: Earlier): string {
  if (!earlier) return render(new Document(new YAMLMap(), SCHEMA), stored, undefined);
  const { front = '' } = splitFrontMatter(earlier.text);
  const parsed = parseDocument(front, SCHEMA);
  try {
    if (parsed.errors.length === 0 && isMap(parsed.contents)) return render(parsed, stored, earlier);
  } catch {
    // An alias whose anchor is missing, or was on a value that Tacit replaced.
  }
  const salvaged = new Document(readLines(front).fields, SCHEMA);
  salvaged.commentBefore = front.match(/(?<=^\s*#).*/gm)?.join('\n') ?? null;
  return render(salvaged, stored, earlier);
}

function render(document: Document, stored: StoredMemory, earlier: Earlier | undefined): string {
  const top = document.contents as YAMLMap;
  const name = nameOf(top.get('name'), stored, earlier);
  const found = top.get('metadata');
  const metadata = isMap(found) ? found : new YAMLMap();
  const own = ownKeys(stored, name);
  // A damaged guard stays as it was typed, until it is mended or another is set.
  if (stored.guard || !earlier?.guardFault) own.guard = stored.guard && guardNode(stored.guard);
  top.flow = metadata.flow = false;
  set(top, 'name', text(name));
  set(top, 'description', text(stored.summary));
  // Other programs write these keys at the top level, where an old value would be read in place of an absent one.
  for (const key of Object.keys(own)) set(top, key, undefined);
  for (const [key, value] of Object.entries(own)) set(metadata, key, value || undefined);
  set(top, 'metadata', metadata);

  let front = document.toString(STYLE);
  if (front.split('\n').length + 1 > MAX_FRONT_MATTER_LINES) front = compacted(document).toString(STYLE);
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `---\n${front.replace(UNPRINTABLE, escaped)}---\n\n${stored.content}\n`;
}

/** What goes under `metadata`. A key without a value is left out. */
function ownKeys(
  stored: StoredMemory,
  name: string,
): Record<string, Scalar | YAMLSeq | YAMLMap | false | '' | undefined> {
  const { title, content, summary, tags, importance, createdAt, updatedAt, quote, chatId } = stored;
  return {
    node_type: new Scalar('memory'),
    type: new Scalar(stored.type),
    title: (title !== titleOf(content) || name.includes(' ')) && text(title),
    created: new Scalar(createdAt),
    updated: updatedAt !== createdAt && new Scalar(updatedAt),
    source: new Scalar(stored.source),
    quote: quote && text(quote),
    chat: chatId && text(chatId),
    tags: tags.length > 0 && Object.assign(new YAMLSeq(), { items: tags.map(quoted), flow: true }),
    importance: importance !== DEFAULT_IMPORTANCE && new Scalar(String(importance)),
    pinned: stored.pinned && new Scalar('true'),
    hash: quoted(bodyHash(content)),
    line: quoted(checksum(lineWording(summary))),
  };
}

/** One line of JSON, which is read without the YAML library. */
function guardNode(guard: Guard): YAMLMap {
  const items = Object.entries(guard).map(
    ([key, value]) => new Pair(quoted(key), value === true ? new Scalar('true') : quoted(value)),
  );
  return Object.assign(new YAMLMap(), { items, flow: true });
}

/** A name with spaces serves as a title, so it must not outlive the words that it was made from. */
function nameOf(name: unknown, { id, content }: StoredMemory, earlier: Earlier | undefined): string {
  const isKept =
    typeof name === 'string' &&
    earlier?.id === id &&
    !(name.includes(' ') && holdsLostWord(name, earlier.content, content));
  return isKept ? name : id.slice(id.lastIndexOf('/') + 1);
}

/** Gives a key its value in place, or removes it. The comments on whatever is replaced stay. */
function set(map: YAMLMap, key: string, value: Scalar | YAMLSeq | YAMLMap | undefined): void {
  const pairs = map.items.filter((pair) => (isScalar(pair.key) ? pair.key.value : pair.key) === key);
  const kept = value && pairs.shift();
  if (kept && kept.value !== value)
    value.comment = takeComments(kept.value).join(' #').replaceAll('\n', ' #');
  if (kept) kept.value = value;
  else if (value) map.items.push(new Pair(new Scalar(key), value));
  if (pairs.length === 0) return;
  map.items = map.items.filter((pair) => !pairs.includes(pair));
  const comments = pairs.flatMap((pair) => [...takeComments(pair.key), ...takeComments(pair.value)]);
  if (comments.length > 0) map.comment = [map.comment, ...comments].filter(Boolean).join('\n');
}

/** One line for each top-level key, and one for all the comments. */
function compacted(document: Document): Document {
  const comments = [document.commentBefore, ...takeComments(document.contents), document.comment].filter(
    Boolean,
  );
  visit(document, {
    Node(_key, node) {
      node.spaceBefore = false;
      if (isCollection(node)) node.flow = node !== document.contents;
      if (isScalar(node) && (String(node.value).includes('\n') || node.type?.startsWith('BLOCK')))
        node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  document.commentBefore = document.comment = null;
  (document.contents as YAMLMap).comment = comments.join('\n').replaceAll('\n', ' #');
  return document;
}

/** Removes the comments on a node and on all inside it, and returns them. */
function takeComments(root: unknown): string[] {
  const comments: string[] = [];
  if (!isNode(root)) return comments;
  visit(root, {
    Node(_key, node) {
      comments.push(...[node.commentBefore, node.comment].filter((comment) => typeof comment === 'string'));
      node.commentBefore = node.comment = null;
    },
  });
  return comments;
}

function text(value: string): Scalar {
  return PLAIN.test(value) ? new Scalar(value) : quoted(value);
}

function quoted(value: string): Scalar {
  return Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE });
}
