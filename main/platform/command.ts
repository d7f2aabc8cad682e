import { isNoise, onlyLooks, PURPOSES, type Purpose, purposeOf } from './command-purpose.ts';
import { joinSegments, programOf, type Segment, segmentsOf } from './command-syntax.ts';
import { isQuotable } from './command-text.ts';
import { redactSecrets } from './secrets.ts';

/** `red`: the command did its job and found fault with the code, as a failing test does. */
type Outcome = 'ok' | 'red' | 'failed';

interface UsefulCommand {
  /** One line, without secrets, comments or a trailing `| tail`. */
  text: string;
  purpose?: Purpose;
  /** With a purpose: the command without the files and test names of one run. */
  stem?: string;
}

const MAX_LENGTH = 200;
const MAX_RAW_LENGTH = 4_000;
const OUTPUT_TAIL = 8_000;
const CANNOT_START = new Set([126, 127, 9009]);
const GENERAL_ARGUMENT = /^(--?[a-z][\w-]*(=[\w.,:/-]+)?|\.|\.\/\.\.\.|run|check|discover)$/i;
const SOURCE_FILE = /^(?!.*config).*\.([cm]?[jt]sx?|py|go|rs|rb|css|md)$/;

const RED_REPORT =
  /\b[1-9]\d* (failed|failing|failures?)\b|^\W{0,8}(FAIL(ED)?\b|not ok \d|fail [1-9])|\bAssertionError\b|test result: FAILED|\berror(\[E\d+\]| TS\d+)|errors? during collection/m;
/** Stands in for an exit code that was hidden: "error: …", "4 errors", make's "Error 1", "exit 1" from an `echo $?`. */
const ENDED_BADLY =
  /^(?:npm )?(?:error|fatal)\b[: ]|^\w*Error:|^Traceback|\b[1-9]\d* errors?\b|\bError [1-9]\d*$|\bBUILD FAIL|^(?:exit|EXIT)\D{0,8}[1-9]/m;
const WRONG_COMMAND =
  /command not found|: not found$|is not recognized as|missing script|no test specified|no rule to make target|no makefile found|no such (sub)?command|unknown (command|option|flag)|(command|script|task) ["'`].*["'`] not found|couldn't find a (script|package\.json)|does not contain recipe|no justfile|unrecognized (arguments?|option)|: No module named \w|could not (read package\.json|find `Cargo\.toml`|determine executable)|enoent.*package\.json|go\.mod file not found|(does not contain|cannot find) main module|can't open file|configured to use (yarn|pnpm|npm)/im;

/** What is worth keeping of a command line. Undefined for noise, such as `ls`, and for scripts typed inline. */
export function usefulCommand(line: string): UsefulCommand | undefined {
  if (line.length > MAX_RAW_LENGTH || line.includes('<<')) return undefined;
  const segments = withoutTrailers(segmentsOf(redactSecrets(line)));
  const text = joinSegments(segments);
  if (segments.every(isNoise) || text.length > MAX_LENGTH || !isQuotable(text)) return undefined;
  // A space at either end of a code span is lost when the log is read.
  if (text !== text.trim()) return undefined;
  return { text, ...stemOf(segments) };
}

export function outcomeOf(run: { command: string; exitCode: number; output: string }): Outcome {
  const segments = segmentsOf(run.command.slice(0, MAX_RAW_LENGTH));
  const kept = withoutTrailers(segments);
  // After `| tail`, `|| true` or `&` the exit code is not the command's own, so only the output can tell.
  const isMasked =
    kept.at(-1)?.inBackground || segments.slice(kept.length).some(({ joiner }) => joiner !== '&&');
  if (run.exitCode === 0 && !isMasked) return 'ok';

  const output = run.output.slice(-OUTPUT_TAIL).replace(/\p{Cc}\[[\d;]*m|\r/gu, '');
  if (RED_REPORT.test(output)) return 'red';
  if (CANNOT_START.has(run.exitCode) || WRONG_COMMAND.test(output)) return 'failed';
  if (run.exitCode === 0 && !ENDED_BADLY.test(output)) return 'ok';
  const purpose = stemOf(kept)?.purpose;
  return purpose && purpose !== 'install' ? 'red' : 'failed';
}

/** Drops what only trims or reports the result: `| tail -20`, `|| true`, `; echo $?`. */
function withoutTrailers(segments: Segment[]): Segment[] {
  const isTrailer = (segment: Segment): boolean => onlyLooks(segment) || programOf(segment) === 'tee';
  return segments.slice(0, segments.findLastIndex((segment) => !isTrailer(segment)) + 1);
}

/** Any word after a test command may pick tests. A flag before that word may own it, so it goes too. */
function withoutSelection(args: string[]): string[] {
  const first = args.findIndex((word) => !GENERAL_ARGUMENT.test(word));
  return first === -1 ? args : args.slice(0, /^-[^=]*$/.test(args[first - 1] ?? '') ? first - 1 : first);
}

function stemOf(segments: Segment[]): Pick<UsefulCommand, 'purpose' | 'stem'> | undefined {
  const [main] = segments
    .flatMap((segment) => {
      const found = isNoise(segment) ? undefined : purposeOf(segment);
      return found ? [{ segment, ...found }] : [];
    })
    .sort((a, b) => PURPOSES.indexOf(a.purpose) - PURPOSES.indexOf(b.purpose));
  if (!main) return undefined;

  const { segment, at, purpose } = main;
  const args = segment.words.slice(at + 1);
  const general =
    purpose === 'test' ? withoutSelection(args) : args.filter((word) => !SOURCE_FILE.test(word));
  const setUp = segments
    .slice(0, segments.indexOf(segment))
    .filter((each) => /^(cd|source|\.)$/.test(programOf(each)));
  const words = [...segment.words.slice(0, at + 1), ...general];
  return { purpose, stem: joinSegments([...setUp, { words, joiner: '&&' }]) };
}
