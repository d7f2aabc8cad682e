interface Swap {
  from: string;
  to: string;
}

/** A quoted package name, a name with its dots, a number, or a sign. What formatters move about is left out. */
const TOKEN =
  /\[redacted\]|(?<=['"])@?[a-z][\w./-]{0,60}(?=['"])|[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::)[\p{L}_$][\p{L}\p{N}_$]*)*|\d[\w.]*|[^\s;,()'"`]/giu;
const IMPORT_LINE =
  /^[ \t]*(import\b(?!\()|from \S+ import |use [\w:]|(const|let|var) [^=\n]+= ?require\(|"[\w./-]+"\r?$).*$/gm;
const NAME = /^[\p{L}_$@]./u;
const VALUE = /^(true|false|null|nil|none|undefined)$/i;
/** Linters swap these by themselves, so they count only when nothing else in the file moved. */
const FIXABLE = /^(var|let|const)$/;

/** The one name that was replaced by one other, wherever it was. Any other difference but layout gives nothing. */
export function findSwap(before: string, after: string): Swap | undefined {
  // A new name often needs a new import, which is part of the same correction.
  const swap =
    onlySwap(before, after) ?? onlySwap(before.replace(IMPORT_LINE, ''), after.replace(IMPORT_LINE, ''));
  if (!swap) return undefined;
  const { from, to } = swap;
  if (![from, to].every((name) => NAME.test(name) && !VALUE.test(name))) return undefined;
  if (
    from.toLowerCase() === to.toLowerCase() &&
    (/^([\da-f]+|[a-z]+)$/.test(from) || /^([\da-f]+|[a-z]+)$/.test(to))
  )
    return undefined;
  if (FIXABLE.test(from) && before.replaceAll(from, to) !== after.replaceAll(from, to)) return undefined;
  return swap;
}

function onlySwap(before: string, after: string): Swap | undefined {
  const [old, now] = [tokensOf(before), tokensOf(after)];
  if (old.length !== now.length) return undefined;
  const changes = old.flatMap((from, index) => (from === now[index] ? [] : [{ from, to: now[index] ?? '' }]));
  return sameSwap(changes.map(withoutAddedTail)) ?? sameSwap(changes.map(withoutSharedTail));
}

function tokensOf(text: string): string[] {
  // A formatter may break a chain of calls before its dots.
  return text.replace(/(?<=\S)\s+\.(?=\p{L})/gu, '.').match(TOKEN) ?? [];
}

function sameSwap(swaps: Swap[]): Swap | undefined {
  const [first] = swaps;
  return swaps.every(({ from, to }) => from === first?.from && to === first.to) ? first : undefined;
}

/** `logging.info` to `log.audit.info` swaps `logging`, but `console.log` to `logger.log` reads best whole. */
function withoutAddedTail(swap: Swap): Swap {
  return swap.from.split('.').length === swap.to.split('.').length ? swap : withoutSharedTail(swap);
}

function withoutSharedTail(swap: Swap): Swap {
  const [from, to] = [swap.from.split('.'), swap.to.split('.')];
  while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  return { from: from.join('.'), to: to.join('.') };
}
