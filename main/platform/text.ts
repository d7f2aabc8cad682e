import { isUtf8 } from 'node:buffer';
import { decodeLegacy, encodeLegacy, guessEncoding, type LegacyEncoding } from './legacy-encodings.ts';

/** `-bom` marks a file that begins with a byte order mark. */
type UnicodeEncoding = `${'utf8' | 'utf16le' | 'utf16be'}${'' | '-bom'}`;
export type TextEncoding = UnicodeEncoding | LegacyEncoding;

export interface DecodedText {
  text: string;
  encoding: TextEncoding;
  /** No known encoding fits, so all but its ASCII is likely garbled. Do not store it or send it as a fact. */
  isGarbled?: true;
}

export const UNKNOWN_ENCODING = 'It is in an encoding that Tacit does not recognise. Save it as UTF-8.';

const BOM = '\ufeff';
const SAMPLE = 4_096;
const MIN_SCORE = 0.5;
const UTF8_RUNS = /((?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})+)/;

/** Undefined for binary data. Line endings are left as they are. */
export function decodeText(data: Uint8Array): DecodedText | undefined {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const detected = detect(bytes);
  if (!detected) return undefined;
  const decoded = decode(bytes, detected.encoding);
  const text = detected.encoding.endsWith('-bom') ? decoded.slice(1) : decoded;
  return text.includes('\0') || controlShare(text) > 0.3 ? undefined : { text, ...detected };
}

/** Text that a legacy encoding cannot hold is written as UTF-8, so that no character is lost. */
export function encodeText(text: string, encoding: TextEncoding): Buffer {
  if (!isUnicode(encoding)) return encodeLegacy(text, encoding) ?? Buffer.from(text);
  const marked = encoding.endsWith('-bom') ? BOM + text : text;
  if (encoding.startsWith('utf8')) return Buffer.from(marked);
  const bytes = Buffer.from(marked, 'utf16le');
  return encoding.startsWith('utf16be') ? bytes.swap16() : bytes;
}

/** A file's bytes after an edit. Undefined where saving would damage the old text or the new. */
export function encodeEdit(
  bytes: Buffer,
  { text, encoding }: DecodedText,
  edited: string,
): Buffer | undefined {
  if (encoding.startsWith('utf8') && !isUtf8(bytes))
    return keepingStrayBytes(bytes, encodeText(edited, encoding));
  if (!encodeText(text, encoding).equals(bytes)) return undefined;
  return isUnicode(encoding) ? encodeText(edited, encoding) : encodeLegacy(edited, encoding);
}

export function isUnicode(encoding: TextEncoding): encoding is UnicodeEncoding {
  return encoding.startsWith('utf');
}

/** Without what could move the cursor, recolour or reorder a terminal's text. */
export function forTerminal(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, '');
}

function detect(bytes: Buffer): Omit<DecodedText, 'text'> | undefined {
  const start = bytes.toString('hex', 0, 3);
  if (start === 'efbbbf') return { encoding: 'utf8-bom' };
  if (start.startsWith('fffe')) return { encoding: 'utf16le-bom' };
  if (start.startsWith('feff')) return { encoding: 'utf16be-bom' };
  if (bytes.includes(0)) {
    const encoding = unmarkedUtf16(bytes);
    return encoding && { encoding };
  }
  if (isUtf8(bytes)) return { encoding: 'utf8' };

  const latin1 = bytes.toString('latin1');
  // Any bytes at all decode in some legacy encoding, so fewer control characters make them binary here.
  if (controlShare(latin1) > 0.03) return undefined;
  const { encoding, score, mimicsUtf8 } = guessEncoding(bytes);
  // UTF-8 that was cut short, or that an older tool appended to. Asian text can pass for that by chance.
  const share = utf8Share(latin1);
  if (share > 0.5 && !(mimicsUtf8 && score > share)) return { encoding: 'utf8' };
  if (score >= MIN_SCORE) return { encoding };
  // Windows-1252 keeps the ASCII whole. Whole words without any show another script.
  return { encoding: 'windows-1252', ...(/[\x80-\xff]{4}/.test(latin1) && { isGarbled: true }) };
}

/** Of the bytes outside ASCII, the share that forms valid UTF-8. */
function utf8Share(latin1: string): number {
  const highBytes = (text: string): number => text.replace(/[\0-\x7f]+/g, '').length;
  return 1 - highBytes(latin1.replace(new RegExp(UTF8_RUNS, 'g'), '')) / highBytes(latin1);
}

/** Mostly Latin text in UTF-16 has a zero in every other byte. */
function unmarkedUtf16(bytes: Buffer): TextEncoding | undefined {
  if (bytes.length % 2 === 1 || bytes.length < 8) return undefined;
  const sample = bytes.subarray(0, SAMPLE);
  const zeros = (side: number): number => sample.filter((byte, at) => byte === 0 && at % 2 === side).length;
  if (zeros(1) > sample.length / 4 && zeros(0) < sample.length / 40) return 'utf16le';
  if (zeros(0) > sample.length / 4 && zeros(1) < sample.length / 40) return 'utf16be';
  return undefined;
}

function decode(bytes: Buffer, encoding: TextEncoding): string {
  if (!isUnicode(encoding)) return decodeLegacy(bytes, encoding);
  if (encoding.startsWith('utf8')) return isUtf8(bytes) ? bytes.toString() : decodeDamagedUtf8(bytes);
  if (encoding.startsWith('utf16le')) return bytes.toString('utf16le');
  const whole = bytes.subarray(0, bytes.length - (bytes.length % 2));
  return Buffer.from(whole).swap16().toString('utf16le');
}

/** A stray byte is read as Windows-1252, where it most likely came from. */
function decodeDamagedUtf8(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .split(UTF8_RUNS)
    .map((part) => Buffer.from(part, 'latin1'))
    .map((part) => (isUtf8(part) ? part.toString() : decodeLegacy(part, 'windows-1252')))
    .join('');
}

/** A stray byte may be there on purpose, as in a test's input. So lines that the edit left alone keep theirs. */
function keepingStrayBytes(original: Buffer, edited: Buffer): Buffer {
  const linesOf = (bytes: Buffer): Buffer[] =>
    bytes
      .toString('latin1')
      .split(/([\r\n]+)/)
      .map((line) => Buffer.from(line, 'latin1'));
  const damaged = linesOf(original).filter((line) => !isUtf8(line));
  const byText = new Map(damaged.map((line) => [decodeDamagedUtf8(line), line]));
  return Buffer.concat(linesOf(edited).map((line) => byText.get(line.toString()) ?? line));
}

function controlShare(text: string): number {
  const sample = text.slice(0, SAMPLE);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: all but white space, backspace and escape, which logs hold
  return (sample.match(/[\x01-\x07\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0) / sample.length;
}
