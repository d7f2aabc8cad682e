import { isUnspaced, piecesOf, runsOf, wordsOfRun } from './words.ts';

/**
 * A test for texts that hold every content word of a phrase, or undefined if it has none.
 * What passes may be erased without a question, so only whole words count: "script" is not in "TypeScript".
 */
export function holdsAllOf(phrase: string): ((text: string) => boolean) | undefined {
  const pieces = runsOf(phrase).filter(isUnspaced).flatMap(piecesOf);
  const wanted = spacedWords(phrase);
  if (pieces.length + wanted.length === 0) return undefined;
  const named = new Set(wanted.flatMap(({ whole, parts }) => [whole, ...parts]));

  return (text) => {
    // 测试环境数据库 names the same thing as 测试环境的数据库.
    const normal = text.normalize('NFKC');
    const joined = normal.replace(/[的の]/g, '');
    if (!pieces.every((piece) => normal.includes(piece) || joined.includes(piece))) return false;
    const held = new Set(
      spacedWords(text).flatMap(({ whole, parts }) =>
        parts.every((part) => named.has(part)) ? [whole, ...parts] : [whole],
      ),
    );
    return wanted.every(
      ({ whole, parts }) => held.has(whole) || (parts.length > 1 && parts.every((part) => held.has(part))),
    );
  };
}

function spacedWords(text: string): { whole: string; parts: string[] }[] {
  return runsOf(text).flatMap((run) => {
    const [whole, ...parts] = isUnspaced(run) ? [] : wordsOfRun(run);
    return whole === undefined ? [] : [{ whole, parts }];
  });
}
