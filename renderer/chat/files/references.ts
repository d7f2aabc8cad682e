// Text that may name a file. Whether it does is for the main process to say.

export interface FileReference {
  path: string;
  line?: number;
}

/** `:12`, `:12:5`, `:12-20`, `#L12`, `#L12-L20`, or a compiler's `(12,5)`. The first number is the line. */
const POSITION = /(?::|#L)(\d+)(?:[:\-–]L?\d+)?|\((\d+),\d+\)/;
const WHOLE_REFERENCE = new RegExp(`^(.+?)(?:${POSITION.source})?$`);
/** A path that ends in an extension, from its first character on, so that no part of a web address counts. */
const PATH_IN_TEXT = /(?<![\p{L}\d_./\\@:~+-])(?:[a-z]:)?[\p{L}\d_./\\@+-]{1,300}\.[a-z][a-z\d]*/iu;
const REFERENCE_IN_TEXT = new RegExp(`${PATH_IN_TEXT.source}(?:${POSITION.source})?`, 'giu');
/** Each is a question to the main process, and a listing can name thousands. */
const MOST_IN_ONE_TEXT = 200;
const LONGEST_REFERENCE = 500;

/** For text that is a reference and nothing else, as in a code span or a link's target. */
export function parseReference(text: string): FileReference | undefined {
  const match = text.length <= LONGEST_REFERENCE ? WHOLE_REFERENCE.exec(text) : null;
  const [, path, line = match?.[3]] = match ?? [];
  if (!path || !/[./\\]\S|file$/.test(path) || /:\/\/|[=;"*<>|]/.test(path)) return undefined;
  return { path, line: line ? Number(line) : undefined };
}

/** The text in pieces. A bare word such as "Node.js" is no reference: it takes a folder, a line number, or a line to itself. */
export function splitAtReferences(text: string): { text: string; reference?: FileReference }[] {
  const pieces: ReturnType<typeof splitAtReferences> = [];
  let from = 0;
  for (const { 0: found, index } of text.matchAll(REFERENCE_IN_TEXT)) {
    const reference = parseReference(found);
    const alone = (text[index - 1] ?? '\n') === '\n' && (text[index + found.length] ?? '\n') === '\n';
    if (!reference || !(alone || reference.line || /[/\\]/.test(found))) continue;
    pieces.push({ text: text.slice(from, index) }, { text: found, reference });
    from = index + found.length;
    if (pieces.length >= MOST_IN_ONE_TEXT * 2) break;
  }
  return [...pieces, { text: text.slice(from) }];
}
