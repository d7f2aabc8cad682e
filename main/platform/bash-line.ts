// A command line as bash would read it.
import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import { loadParser } from './tree-sitter.ts';

export interface SimpleCommand {
  /** The program and its arguments, without quotes. A word that bash would expand is kept as typed. */
  words: string[];
  /** Where the words are in the line. */
  start: number;
  end: number;
  /** The text of its here-document or here-string, as typed. */
  input?: string;
  /** It reads what the command before it prints. */
  isPipedInto?: true;
}

export interface BashLine {
  /** In order, also those inside substitutions, subshells and loops. */
  commands: SimpleCommand[];
  /**
   * The line does nothing but run `commands` with exactly these words: it has no variable, glob, substitution,
   * redirection to a file or `&`. Only of such a line is it known what it will do.
   */
  plain: boolean;
}

/** Parsing runs on the thread that serves the window, and recovery from an error can take long. */
const PARSE_LIMIT_MS = 2_000;
const CHAINS = new Set(['program', 'list', 'pipeline', 'redirected_statement']);
const JOINERS = new Set(['&&', '||', '|', ';', 'comment']);
/** `2>&1`, `>&2` and `2>/dev/null` write no file. */
const STREAM_ONLY = /^([12]?>&[12]|[12&]?> ?\/dev\/null)$/;
const BLANK = /^[ \t\n]*$/;
/** Blanks, which may continue the line after a backslash. */
const BETWEEN_WORDS = /^[ \t]+(\\\n[ \t]*)*$/;
/** One piece of a word: 'single-quoted', "double-quoted" with nothing to expand, escaped, git's `@{u}`, or ordinary. */
const LITERAL_PIECE =
  /'([^']*)'|"((?:[^"\\$`]|\\[^\n]|\$(?=["|)]))*)"|\\([^\n])|(@\{\w+\}|[^\s'"\\$`*?[\]{}()<>|&;])/gy;
/** Bash could expand `--include=*.ts` only to files that are named like the flag. */
const FLAG_WITH_PATTERN = /^--(include|exclude|exclude-dir|glob)=[\w.*-]+$/;
/** Bash expands a tilde at the start of a word, and after the = or : of one that looks like an assignment. */
const HOME_OR_COMMENT = /^[~#]|[=:]~/;

let parser: Promise<Parser> | undefined;

/** Loads the grammar on first use, which takes several times as long as starting Node. */
export async function parseBashLine(line: string): Promise<BashLine> {
  parser ??= loadParser('bash');
  const bash = await parser;
  const deadline = performance.now() + PARSE_LIMIT_MS;
  bash.reset();
  const tree = bash.parse(line, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) return { commands: [], plain: false };
  try {
    const root = tree.rootNode;
    const commands = present(root.descendantsOfType('command')).map(simpleCommandOf);
    const around = line.slice(0, root.firstChild?.startIndex) + line.slice(root.lastChild?.endIndex);
    return {
      commands,
      plain: commands.length > 0 && BLANK.test(around) && !root.hasError && isPlain(root, line),
    };
  } finally {
    tree.delete();
  }
}

/** The word in a form that bash reads back unchanged. */
export function quoteForBash(word: string): string {
  return /^[\w./:=@%+,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function simpleCommandOf(command: Node): SimpleCommand {
  const redirects = redirectsOf(command);
  // The grammar takes the words after a redirection for more of its files. To bash they are arguments.
  const late = redirects.flatMap((redirect) => redirect.childrenForFieldName('destination').slice(1));
  const nodes = present([
    command.childForFieldName('name'),
    ...command.childrenForFieldName('argument'),
    ...late,
  ]);
  const here = present(
    redirects.flatMap(({ type, namedChildren }) => (type.startsWith('here') ? namedChildren : [])),
  );
  const input = here.find(({ type }) => /^(heredoc_body|string|raw_string)$/.test(type))?.text;
  return {
    words: nodes.map(({ text }) => literalOf(text) ?? text),
    start: nodes[0]?.startIndex ?? command.startIndex,
    end: command.endIndex,
    ...(input && { input: literalOf(input) ?? input }),
    ...(command.previousSibling?.type === '|' && { isPipedInto: true }),
  };
}

/** The grammar hangs a redirection at the end of a chain on the whole chain. */
function redirectsOf(command: Node): Node[] {
  let whole = command.parent;
  while (whole?.endIndex === command.endIndex && /^(list|pipeline)$/.test(whole.type)) whole = whole.parent;
  const owners = whole?.type === 'redirected_statement' ? [command, whole] : [command];
  return present(owners.flatMap(({ children }) => children)).filter(({ type }) => type.endsWith('_redirect'));
}

/**
 * The grammar is made for editors, and is more forgiving than bash: it reads `ls`, a line break and `\rm x` as one
 * command. So the text of each word, and the text between any two nodes, is checked as well.
 */
function isPlain(node: Node, line: string): boolean {
  if (JOINERS.has(node.type)) return node.type !== 'comment' || /\s/.test(line[node.startIndex - 1] ?? ' ');
  if (node.type === 'file_redirect')
    return STREAM_ONLY.test(node.text) && /[ \t]/.test(line.charAt(node.startIndex - 1));
  const children = present(node.children);
  const gaps = children.slice(1).map((child, at) => line.slice(children[at]?.endIndex, child.startIndex));
  if (node.type === 'command') {
    return (
      children[0]?.type === 'command_name' &&
      children.every(({ text }) => literalOf(text) !== undefined) &&
      gaps.every((gap) => BETWEEN_WORDS.test(gap))
    );
  }
  return (
    CHAINS.has(node.type) &&
    gaps.every((gap) => BLANK.test(gap.replaceAll(' \\\n', ' '))) &&
    children.every((child) => isPlain(child, line))
  );
}

/** What the program receives, or undefined if that is only known when the line runs. */
function literalOf(word: string): string | undefined {
  if (FLAG_WITH_PATTERN.test(word)) return word;
  const pieces = [...word.matchAll(LITERAL_PIECE)];
  if (pieces.map(([typed]) => typed).join('') !== word || HOME_OR_COMMENT.test(word)) return undefined;
  return pieces
    .map(
      ([, single, double, escaped, bare]) =>
        single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped ?? bare,
    )
    .join('');
}

function present(nodes: (Node | null)[]): Node[] {
  return nodes.filter((node) => node !== null);
}
