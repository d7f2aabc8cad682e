import type { SharedCode } from '../graph/types.ts';
import type { Finding } from '../miners/finding.ts';
import { takeFindings } from './promotion.ts';
import { keyOf, parseRules } from './rule-list.ts';
import { candidatesIn, type Rulebook } from './rulebook.ts';

const ENDING = ' over reinventing ';

/**
 * What the user has not decided on yet makes one candidate, since a list of them would be the same advice
 * many times over. What a rule already names, accepted or rejected, stays with that rule.
 */
export function takeSharedCode(book: Rulebook, sharedCode: readonly SharedCode[]): void {
  const decided = [book.rules, book.rejected].flatMap(parseRules).filter(({ text }) => text.includes(ENDING));
  const byRule = new Map<string | undefined, SharedCode[]>();
  for (const code of sharedCode) {
    const rule = decided.find(({ text }) => text.includes(code.name ? `\`${code.name}\`` : phraseOf(code)));
    byRule.set(rule?.text, [...(byRule.get(rule?.text) ?? []), code]);
  }
  const findings = [...byRule].map(([text, named]) => findingFor(book, text ?? textOf(named), named));
  const present = new Set(findings.map(({ text }) => keyOf(text)));
  for (const { key, source } of candidatesIn(book))
    if (source === 'code' && !present.has(key)) book.entries.delete(key);
  takeFindings(book, findings, 'code');
}

/** A survey is fresh evidence only when the things have more uses than ever before. */
function findingFor(book: Rulebook, text: string, sharedCode: SharedCode[]): Finding {
  const { sightings = 0, evidence = [] } = book.entries.get(keyOf(text)) ?? {};
  const uses = sharedCode.reduce((sum, { users }) => sum + users, 0);
  const seen = sharedCode.map(({ name, path, users, examples }) => {
    const use = `${name ? 'Called from' : 'Imported by'} ${users} files`;
    return sharedCode.length === 1 ? `${use}, such as ${examples.join(', ')}` : `${use}: ${name ?? path}`;
  });
  const fresh = uses > sightings ? [{ day: book.today, text: seen.join('. ') }] : [];
  return {
    text,
    verdict: 'supported',
    sightings: Math.max(sightings, uses),
    evidence: [...evidence, ...fresh],
  };
}

/** In alphabetical order, so that the rule keeps its words and its evidence when the counts shift. */
function textOf(sharedCode: SharedCode[]): string {
  const things = new Intl.ListFormat('en-GB').format(sharedCode.map(phraseOf).sort());
  const start = sharedCode.some(({ name }) => name) ? 'Prefer the existing' : 'Prefer';
  return `${start} ${things}${ENDING}${sharedCode.length === 1 ? 'it' : 'them'}.`;
}

function phraseOf({ name, path }: SharedCode): string {
  return name ? `\`${name}\` (in \`${path}\`)` : `what \`${path}\` provides`;
}
