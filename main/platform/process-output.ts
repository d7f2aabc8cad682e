// Turns the bytes that a command writes into text.
import { isUtf8 } from 'node:buffer';
import { execFile } from 'node:child_process';
import { StringDecoder } from 'node:string_decoder';
import { promisify } from 'node:util';
import { systemProgram } from './programs.ts';

export type OutputDecoder = Pick<StringDecoder, 'write'> & { end(): string };

const CODE_PAGES = 'HKLM\\SYSTEM\\CurrentControlSet\\Control\\Nls\\CodePage';
const LONGEST_HELD_LINE = 64 * 1024;

let decoders: Promise<() => OutputDecoder> | undefined;

/** What makes a decoder for one stream on this machine. */
export function outputDecoders(): Promise<() => OutputDecoder> {
  decoders ??=
    process.platform === 'win32'
      ? oemCodePage().then(codePageDecoders)
      : Promise.resolve(() => new StringDecoder('utf8'));
  return decoders;
}

/** Windows' own programs write the OEM code page while git and Node write UTF-8, so each line is judged alone. */
export async function codePageDecoders(codePage: number): Promise<() => OutputDecoder> {
  const { default: iconv } = await import('iconv-lite');
  const encoding = iconv.encodingExists(`cp${codePage}`) ? `cp${codePage}` : 'utf8';
  // Latin-1 holds a byte in each character, which lets a pattern find the lines.
  const decode = (bytes: string): string =>
    bytes.replace(/[^\r\n]+/g, (text) => {
      const line = Buffer.from(text, 'latin1');
      return isUtf8(line) ? line.toString() : iconv.decode(line, encoding);
    });

  return () => {
    let held = '';
    return {
      write(chunk: Buffer) {
        const bytes = held + chunk.toString('latin1');
        const lastLine = Math.max(bytes.lastIndexOf('\n'), bytes.lastIndexOf('\r')) + 1;
        // An unfinished line may end in half a character, so it waits unless it is plain ASCII.
        const waits =
          /[\x80-\xff]/.test(bytes.slice(lastLine)) && bytes.length - lastLine < LONGEST_HELD_LINE;
        held = waits ? bytes.slice(lastLine) : '';
        return decode(waits ? bytes.slice(0, lastLine) : bytes);
      },
      end: () => decode(held),
    };
  };
}

async function oemCodePage(): Promise<number> {
  const query = ['query', CODE_PAGES, '/v', 'OEMCP'];
  const { stdout } = await promisify(execFile)(systemProgram('reg.exe'), query, { windowsHide: true }).catch(
    () => ({ stdout: '' }),
  );
  return Number(/REG_SZ\s+(\d+)/.exec(stdout)?.[1] ?? 437);
}
