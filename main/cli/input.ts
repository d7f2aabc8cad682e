import { stripVTControlCharacters } from 'node:util';
import { TacitError } from '../../shared/errors.ts';
import { decodeText } from '../platform/text.ts';
import { UsageError } from './invocation.ts';

const MAX_INPUT_BYTES = 1024 * 1024;

/** The words on the command line, or standard input when they are `-`, or left out with something piped in. */
export async function requireText(words: string[], what: string): Promise<string> {
  const text = words.length === 0 && !process.stdin.isTTY ? await readInput() : await optionalText(words);
  if (text.trim() === '') throw new UsageError(`Give ${what}, as an argument or on standard input.`);
  return text;
}

/** Reads standard input only for `-`: a caller that leaves it open would otherwise wait for ever. */
export async function optionalText(words: string[]): Promise<string> {
  return words.length === 1 && words[0] === '-' ? readInput() : words.join(' ');
}

async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw new TacitError('limit', 'Standard input is over the limit of 1 MB.');
  }
  const decoded = decodeText(Buffer.concat(chunks));
  if (!decoded) throw new TacitError('invalid-argument', 'Standard input is not text.');
  return stripVTControlCharacters(decoded.text).replace(/\r\n?/g, '\n').trim();
}
