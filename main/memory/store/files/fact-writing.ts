import { DEFAULT_IMPORTANCE } from '../checks.ts';
import type { StoredMemory } from '../memory-store.ts';
import { checksum, titleOf } from '../wording.ts';
import { bodyHash } from './fact.ts';
import { isFields, readLines, splitFrontMatter } from './front-matter.ts';
import { lineWording } from './index-line.ts';

/** Keys with their values as YAML, each on one line. */
type Pairs = [key: string, yaml: string][];

interface ForeignKeys {
  top: Pairs;
  metadata: Pairs;
}

/** ZCode reads no further than this. */
const MAX_FRONT_MATTER_LINES = 30;
const OWN_KEYS =
  'description metadata node_type type title created updated source quote chat tags importance pinned hash line';
const PLAIN = /^\p{L}[\p{L}\p{M}\p{N} _.,/()'+=;?!@%…，。、-]*$/u;
const KEYWORD = /^(true|false|null|yes|no|on|off|y|n)$/i;

export function renderFact(stored: StoredMemory, foreign: ForeignKeys = { top: [], metadata: [] }): string {
  const { id, title, content, summary, tags, importance, createdAt, updatedAt, quote, chatId } = stored;
  const name = foreign.top.find(([key]) => key === 'name')?.[1] ?? scalar(id.slice(id.lastIndexOf('/') + 1));
  const own = {
    node_type: 'memory',
    type: stored.type,
    title: (title !== titleOf(content) || name.includes(' ')) && scalar(title),
    created: createdAt,
    updated: updatedAt !== createdAt && updatedAt,
    source: stored.source,
    quote: quote && scalar(quote),
    chat: chatId && scalar(chatId),
    tags: tags.length > 0 && `[${tags.map(json).join(', ')}]`,
    importance: importance !== DEFAULT_IMPORTANCE && String(importance),
    pinned: stored.pinned && 'true',
    hash: json(bodyHash(content)),
    line: json(checksum(lineWording(summary))),
  };
  const metadata = [
    ...Object.entries(own).filter((pair): pair is [string, string] => !!pair[1]),
    ...foreign.metadata,
  ];
  const others = foreign.top.filter(([key]) => key !== 'name');
  const top = [`name: ${name}`, `description: ${scalar(summary)}`, ...others.map((pair) => pair.join(': '))];
  const fits = top.length + metadata.length + 3 <= MAX_FRONT_MATTER_LINES;
  const nested = fits
    ? `metadata:${metadata.map(([key, yaml]) => `\n  ${key}: ${yaml}`).join('')}`
    : `metadata: { ${metadata.map(([key, yaml]) => `${key}: ${inFlow(yaml)}`).join(', ')} }`;
  return `---\n${top.join('\n')}\n${nested}\n---\n\n${content}\n`;
}

/** The keys of a file that Tacit does not write itself, and its `name`. */
export async function foreignKeysOf(text: string): Promise<ForeignKeys> {
  const { front = '' } = splitFrontMatter(text);
  const { fields, plain } = readLines(front);
  const loose = { top: loosePairs(fields), metadata: loosePairs(fields.metadata) };
  if (plain && loose.metadata.length === 0 && loose.top.every(([key]) => key === 'name')) return loose;

  const { parseDocument, isMap, isScalar, isNode } = await import('./yaml.ts');
  const document = parseDocument(front, { uniqueKeys: false, logLevel: 'silent' });
  const pairs = (map: unknown): Pairs =>
    (isMap(map) ? map.items : [])
      .filter(({ key }) => isForeign(String(key)))
      .map(({ key, value }) => {
        // A value on one line is copied as it was typed, so that `1.10` does not become `1.1`.
        const typed = isScalar(value) && value.range ? front.slice(value.range[0], value.range[1]) : '\n';
        return [
          scalar(String(key)),
          typed.includes('\n') ? json(isNode(value) ? value.toJS(document) : null) : typed,
        ];
      });
  try {
    if (document.errors.length > 0) return loose;
    return { top: pairs(document.contents), metadata: pairs(document.get('metadata')) };
  } catch {
    // An alias that names nothing, or itself.
    return loose;
  }
}

function loosePairs(fields: unknown): Pairs {
  return Object.entries(isFields(fields) ? fields : {})
    .filter(([key]) => isForeign(key))
    .map(([key, value]) => [scalar(key), typeof value === 'string' ? scalar(value) : json(value)]);
}

function isForeign(key: string): boolean {
  return !OWN_KEYS.split(' ').includes(key);
}

function scalar(text: string): string {
  return PLAIN.test(text) && !text.endsWith(' ') && !KEYWORD.test(text) ? text : json(text);
}

function inFlow(yaml: string): string {
  return /^["'[{]/.test(yaml) || !/[,[\]{}]/.test(yaml) ? yaml : json(yaml);
}

/** JSON is YAML, once the characters that YAML bars or breaks lines at are escaped. */
function json(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
