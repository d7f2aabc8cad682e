import { type DecodedText, decodeText } from '../../../platform/text.ts';

const UTF8_RUNS = /((?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})+)/;

/**
 * Like `decodeText`, and also reads UTF-8 that is cut short or that an older tool appended to.
 * One stray byte would otherwise garble every other character in the file.
 */
export function decodeStored(bytes: Buffer): DecodedText | undefined {
  const decoded = decodeText(bytes);
  if (bytes.includes(0) || (decoded && decoded.encoding !== 'windows-1252')) return decoded;
  const parts = bytes.toString('latin1').split(UTF8_RUNS);
  const whole = parts.filter((_part, at) => at % 2 === 1).join('').length;
  const stray =
    parts
      .filter((_part, at) => at % 2 === 0)
      .join('')
      .match(/[\x80-\xff]/g)?.length ?? 0;
  if (whole <= stray) return decoded;
  const text = parts.map((part) => Buffer.from(part, 'latin1')).map((part) => decodeText(part)?.text ?? '');
  return { text: text.join(''), encoding: 'utf8' };
}
