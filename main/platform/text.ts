import { isUtf8 } from 'node:buffer';

/** `-bom` marks a file that begins with a byte order mark. */
export type TextEncoding =
  'utf8' | 'utf8-bom' | 'utf16le' | 'utf16le-bom' | 'utf16be' | 'utf16be-bom' | 'gbk' | 'windows-1252';

export interface DecodedText {
  text: string;
  encoding: TextEncoding;
}

const BOM = '\ufeff';
const SAMPLE = 4_096;
/** Bytes 0x80 to 0x9f. Some releases of Node 20 decode windows-1252 as Latin-1, which lacks them. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** Undefined for binary data. Line endings are left as they are. */
export function decodeText(data: Uint8Array): DecodedText | undefined {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const encoding = detect(bytes);
  const decoded = decode(bytes, encoding);
  const text = encoding.endsWith('-bom') ? decoded.slice(1) : decoded;
  return isBinary(text, encoding) ? undefined : { text, encoding };
}

/** Text that a legacy encoding cannot hold is written as UTF-8, so that no character is lost. */
export function encodeText(text: string, encoding: TextEncoding): Buffer {
  const marked = encoding.endsWith('-bom') ? BOM + text : text;
  if (encoding.startsWith('utf16le')) return Buffer.from(marked, 'utf16le');
  if (encoding.startsWith('utf16be')) return Buffer.from(marked, 'utf16le').swap16();
  if (encoding === 'windows-1252') return toWindows1252(text) ?? Buffer.from(text);
  if (encoding === 'gbk') return toGbk(text) ?? Buffer.from(text);
  return Buffer.from(marked);
}

/** Without what could move the cursor, recolour or reorder a terminal's text. */
export function forTerminal(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, '');
}

function detect(bytes: Buffer): TextEncoding {
  const start = bytes.toString('hex', 0, 3);
  if (start === 'efbbbf') return 'utf8-bom';
  if (start.startsWith('fffe')) return 'utf16le-bom';
  if (start.startsWith('feff')) return 'utf16be-bom';
  if (bytes.includes(0)) return unmarkedUtf16(bytes) ?? 'utf8';
  if (isUtf8(bytes)) return 'utf8';
  return looksLikeGbk(bytes) ? 'gbk' : 'windows-1252';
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

/** Chinese comes in even runs of high bytes, while Western accents stand alone among ASCII letters. */
function looksLikeGbk(bytes: Buffer): boolean {
  const runs = bytes.toString('latin1').match(/[\x80-\xff]+/g) ?? [];
  const paired = runs.filter((run) => run.length % 2 === 0 && !/[\x80-\xa0]/.test(run));
  if (paired.length < runs.length * 0.9 || !paired.some((run) => run.length >= 4)) return false;
  return !decode(bytes, 'gbk').includes('\ufffd');
}

function decode(bytes: Buffer, encoding: TextEncoding): string {
  if (encoding.startsWith('utf8')) return bytes.toString('utf8');
  if (encoding.startsWith('utf16le')) return bytes.toString('utf16le');
  if (encoding === 'gbk') return new TextDecoder('gbk').decode(bytes);
  if (encoding === 'windows-1252') {
    return bytes
      .toString('latin1')
      .replace(/[\x80-\x9f]/g, (c) => WINDOWS_1252.charAt(c.charCodeAt(0) - 0x80));
  }
  const whole = bytes.subarray(0, bytes.length - (bytes.length % 2));
  return Buffer.from(whole).swap16().toString('utf16le');
}

function isBinary(text: string, encoding: TextEncoding): boolean {
  if (text.includes('\0')) return true;
  const sample = text.slice(0, SAMPLE);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: all but white space, backspace and escape, which logs hold
  const controls = sample.match(/[\x01-\x07\x0e-\x1a\x1c-\x1f\x81\x8d\x8f\x90\x9d]/g)?.length ?? 0;
  // Any bytes at all decode as windows-1252, so less is asked of the evidence there.
  return controls > sample.length * (encoding === 'windows-1252' ? 0.03 : 0.3);
}

function toWindows1252(text: string): Buffer | undefined {
  const bytes = text.replace(/[\u0100-\uffff]/g, (c) =>
    WINDOWS_1252.includes(c) ? String.fromCharCode(0x80 + WINDOWS_1252.indexOf(c)) : c,
  );
  return /[\u0100-\uffff]/.test(bytes) ? undefined : Buffer.from(bytes, 'latin1');
}

/** Node decodes GBK but does not encode it, so the table is made by decoding every pair. */
function toGbk(text: string): Buffer | undefined {
  const decoder = new TextDecoder('gbk');
  const pairs = new Map<string, string>();
  for (let lead = 0x81; lead <= 0xfe; lead++) {
    for (let trail = 0x40; trail <= 0xfe; trail++) {
      pairs.set(decoder.decode(Uint8Array.of(lead, trail)), String.fromCharCode(lead, trail));
    }
  }
  const parts = [...text].map((c) => (c < '\x80' ? c : pairs.get(c)));
  return parts.includes(undefined) ? undefined : Buffer.from(parts.join(''), 'latin1');
}
