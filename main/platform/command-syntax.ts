/** One simple command of a shell line. Words keep their quotes. */
export interface Segment {
  words: string[];
  /** The operator before it: `&&`, `||`, `|`, `;` or `&`. Empty for the first. */
  joiner: string;
  /** It belongs to a chain or a pipeline that ends in `&`. */
  inBackground?: boolean;
}

const OPERATORS = new Set(['&&', '||', '|', ';', '&']);
const TOKEN = /#.*|\n|&&|\|\||\|&?|;|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[<>]&|&>|[^\s|;&])+|&/g;
const MERGED_STREAMS = /^(2>&1|2>(\/dev\/null|nul))$/i;
/** `(npm start &)` */
const WHOLE_SUBSHELL = /^\s*\(([^()]*)\)\s*$/;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const WRAPPERS = new Set(['env', 'time', 'nice', 'sudo', 'timeout', 'cross-env', 'xvfb-run', 'nohup']);

/** Enough of the shell's grammar to say what a line is for. Never use it to decide what may run. */
export function segmentsOf(line: string): Segment[] {
  const segments: Segment[] = [{ words: [], joiner: '' }];
  for (const token of line
    .replace(WHOLE_SUBSHELL, '$1')
    .replace(/\\\r?\n/g, ' ')
    .match(TOKEN) ?? []) {
    const word = token === '\n' ? ';' : token === '|&' ? '|' : token;
    const last = segments.at(-1);
    if (word === '&') {
      const chainStart = segments.findLastIndex(({ joiner }) => ['', ';', '&'].includes(joiner));
      for (const segment of segments.slice(chainStart)) segment.inBackground = true;
    }
    if (OPERATORS.has(word)) {
      if (last?.words.length) segments.push({ words: [], joiner: word });
    } else if (!word.startsWith('#') && !MERGED_STREAMS.test(word)) last?.words.push(word);
  }
  return segments.filter(({ words }) => words.length > 0);
}

export function joinSegments(segments: readonly Segment[]): string {
  const line = segments
    .map(({ words, joiner }, index) => {
      const lead = index === 0 ? '' : joiner === ';' ? '; ' : ` ${joiner} `;
      return lead + words.join(' ');
    })
    .join('');
  // Without its `&`, a server's command would never return.
  return segments.at(-1)?.inBackground ? `${line} &` : line;
}

/** Where the program is among the words, past `CI=1`, `timeout 60` and their like. */
export function programIndex(words: readonly string[]): number {
  const index = words.findIndex(
    (word) => !ASSIGNMENT.test(word) && !WRAPPERS.has(word) && !/^(-|\d+[smh]?$)/.test(word),
  );
  return index === -1 ? words.length : index;
}

/** `./node_modules/.bin/Jest.cmd` is `jest`. */
export function programName(word = ''): string {
  const name =
    word
      .replace(/^["'(]+|["')]+$/g, '')
      .split(/[\\/]/)
      .at(-1) ?? '';
  return name.toLowerCase().replace(/\.(exe|cmd|bat)$/, '');
}

export function programOf({ words }: Segment): string {
  return programName(words[programIndex(words)]);
}
