import { resolve } from 'node:path';

/** The folder named on the command line. Unpackaged, Electron's first plain argument is the app itself. */
export function folderArgument(argv: string[], cwd: string, packaged: boolean): string | undefined {
  const takesValue = (flag: string | undefined): boolean => flag === '-r' || flag === '--require';
  const plain = argv.filter(
    (arg, index) => index > 0 && !arg.startsWith('-') && !takesValue(argv[index - 1]),
  );
  const folder = plain[packaged ? 0 : 1];
  return folder ? resolve(cwd, folder) : undefined;
}
