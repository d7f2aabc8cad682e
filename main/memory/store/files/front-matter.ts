import { isRecord } from '../../../platform/json.ts';

/** Front matter as it is read: every scalar is a string, and nothing is known about its shape. */
export type Fields = Record<string, unknown>;

interface Split {
  /** Undefined if the file has none. */
  front?: string;
  body: string;
  /** It opens and never closes. */
  cutOff: boolean;
}

/** The library's time grows quickly with nesting, and nobody writes this much front matter by hand. */
const MAX_YAML_LENGTH = 16_384;
const KEY_LINE = /^([ \t]*)([\w\xc0-\uffff][\w\xc0-\uffff. -]{0,80}):(?:[ \t]+(.*))?\r?$/s;
const KNOWN_KEY = /^(name|description|metadata|type):/m;
const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /\n(?:---|\.\.\.)[ \t]*(?:\n|$)/;

export function splitFrontMatter(file: string): Split {
  // A file that Tacit wrote keeps carriage returns in its body, since they belong to the text.
  const text = file.startsWith('---\n') ? file : file.replace(/\r\n?/g, '\n');
  const opening = OPENING.exec(text);
  if (!opening) return { body: text.trim(), cutOff: false };
  const rest = text.slice(opening[0].length - 1);
  const closing = CLOSING.exec(rest);
  const front = rest.slice(1, closing?.index);
  // Prose may also begin with a rule line.
  const firstLine = /^[ \t]*[^#\s].*/m.exec(front)?.[0];
  const isFront = KNOWN_KEY.test(front) || (closing && (!firstLine || /^[\w-]+:(\s|$)/.test(firstLine)));
  if (!isFront) return { body: (closing ? text : rest).trim(), cutOff: false };
  return {
    front,
    body: closing ? rest.slice(closing.index + closing[0].length).trim() : '',
    cutOff: !closing,
  };
}

/** Loads the YAML library only for what lines of `key: value` cannot express. Undefined for an alias bomb. */
export function readFields(front: string): Fields | Promise<Fields | undefined> {
  const { fields, plain } = readLines(front);
  return plain || front.length > MAX_YAML_LENGTH ? fields : readYaml(front, fields);
}

async function readYaml(front: string, fallback: Fields): Promise<Fields | undefined> {
  const { parseDocument } = await import('./yaml.ts');
  const document = parseDocument(front, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' });
  if (document.errors.length > 0) return fallback;
  try {
    const fields: unknown = document.toJS({ maxAliasCount: 100 });
    return isRecord(fields) ? fields : fallback;
  } catch (error) {
    return String(error).includes('alias count') ? undefined : fallback;
  }
}

/** Also serves for what is not valid YAML, such as a description with a colon in it. */
export function readLines(front: string): { fields: Fields; plain: boolean } {
  const fields: Fields = {};
  let plain = true;
  let nested: Fields | undefined;
  let last: { owner: Fields; key: string; indent: number } | undefined;
  for (const line of front.split('\n')) {
    const match = KEY_LINE.exec(line);
    const indent = match?.[1] ?? '';
    const key = match?.[2];
    const raw = match?.[3]?.trimEnd() ?? '';
    const continues = last && indent.length > last.indent && last.owner[last.key] !== nested;
    if (key !== undefined && key !== '__proto__' && !continues) {
      const value = readValue(raw);
      plain &&= value !== undefined;
      last = { owner: (indent && nested) || fields, key, indent: indent.length };
      if (!indent) nested = raw === '' ? {} : undefined;
      last.owner[key] = (!indent && nested) || (value ?? looseValue(raw));
    } else if (last && !/^\s*(#|$)/.test(line)) {
      const earlier = last.owner[last.key];
      const item = /^\s*- +(.*)$/s.exec(line)?.[1];
      // Text folded over several lines is how ZCode writes a long description.
      plain &&= typeof earlier === 'string' && earlier !== '' && !/^\s*- |: | #/.test(line);
      if (item !== undefined && Array.isArray(earlier)) earlier.push(looseValue(item));
      else if (typeof earlier === 'string' && earlier) last.owner[last.key] = `${earlier} ${line.trim()}`;
      else last.owner[last.key] = item === undefined ? line.trim() : [looseValue(item)];
    }
  }
  return { fields, plain };
}

function readValue(raw: string): unknown {
  if (raw[0] !== '"' && raw[0] !== '[' && raw[0] !== '{') return /^['|>&*!#]| #/.test(raw) ? undefined : raw;
  try {
    return JSON.parse(raw);
  } catch {
    return undefined;
  }
}

function looseValue(raw: string): string {
  return /^[|>][+-]?$/.test(raw) ? '' : raw.trim().replace(/^(["'])(.*)\1$/s, '$2');
}
