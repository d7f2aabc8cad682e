/** Where the value of a secret sits in a text. */
export interface Finding {
  kind: string;
  start: number;
  end: number;
}

export type Detector = (text: string) => Iterable<Finding>;

/** A value that may be a secret, with the text around it. */
export interface Match {
  /** Without its quotes. */
  value: string;
  quoted: boolean;
  groups: Record<string, string | undefined>;
  /** A little of the same line before the match, and after the value. */
  before: string;
  after: string;
}

const CONTEXT_LENGTH = 80;

function firstLine(text: string): string {
  const end = text.search(/[\r\n]/);
  return end < 0 ? text : text.slice(0, end);
}

function lastLine(text: string): string {
  return text.slice(text.lastIndexOf('\n') + 1);
}

/**
 * Finds the group `value` of a pattern. `judge` names the kind of secret, or is undefined if it is none.
 * To keep a scan linear, a pattern starts on a literal or a word's edge and bounds what may fail.
 */
export function detector(
  source: string,
  flags: string,
  judge: (match: Match) => string | undefined,
): Detector {
  const compiled = new RegExp(source, `dg${flags}`);
  return function* (text) {
    let position = 0;
    while (true) {
      compiled.lastIndex = position;
      const match = compiled.exec(text);
      if (!match) return;
      const [from, to] = match.indices?.groups?.value ?? [match.index, compiled.lastIndex];
      const quoted = /^(?:(["'`]).*\1|[“‘「].*[”’」])$/.test(text.slice(from, to));
      const [start, end] = quoted ? [from + 1, to - 1] : [from, to];
      const kind = judge({
        value: text.slice(start, end),
        quoted,
        groups: match.groups ?? {},
        before: lastLine(text.slice(Math.max(0, match.index - CONTEXT_LENGTH), match.index)),
        after: firstLine(text.slice(to, to + CONTEXT_LENGTH)),
      });
      // A harmless value may hold the next name, as in `token=$A&password=…`, unless it is long.
      const rescan = kind === undefined && to - from <= CONTEXT_LENGTH;
      position = Math.max(match.index + 1, rescan ? from : to);
      if (kind) yield { kind, start, end };
    }
  };
}

/**
 * Runs the detectors only on a text with the cue, which each of their matches must hold. Compiling all the
 * patterns takes a tenth of a short command's time, and most texts need few of them.
 */
export function cuedBy(cue: RegExp, detectors: Detector[]): Detector {
  return function* (text) {
    if (cue.test(text)) for (const detect of detectors) yield* detect(text);
  };
}
