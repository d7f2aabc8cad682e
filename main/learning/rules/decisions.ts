// What the user decides.
import { TacitError } from '../../../shared/errors.ts';
import { oneLine } from '../../platform/command-text.ts';
import { findSecret, redactSecrets } from '../../platform/secrets.ts';
import { newEntry } from './ledger.ts';
import { keyOf, MAX_RULE_LENGTH, parseRules, withoutRule, withRule } from './rule-list.ts';
import { acceptedIn, candidatesIn, keysIn, note, type Rulebook } from './rulebook.ts';

const MAX_CANDIDATES = 500;

/** Accepting an automatic rule makes it the user's, so that it never retires. */
export function accept(book: Rulebook, keys: readonly string[]): void {
  const owned = new Set(acceptedIn(book).flatMap(({ key, auto }) => (auto ? [] : [key])));
  for (const { key, text } of chosen(book, keys)) {
    if (owned.has(key)) continue;
    book.rules = withRule(withoutRule(book.rules, key), text, false);
    note(book, `Accepted: ${text}`);
  }
}

/** Accepts rules that the user accepted on another machine, also one that was rejected here before. */
export function adopt(book: Rulebook, texts: readonly string[]): void {
  for (const text of texts.filter((each) => asListed(each) === each)) {
    const key = keyOf(text);
    book.rejected = withoutRule(book.rejected, key);
    book.rules = withRule(withoutRule(book.rules, key), text, false);
    note(book, `Accepted on another machine: ${text}`);
  }
}

export function reject(book: Rulebook, keys: readonly string[]): void {
  const rejected = keysIn(book.rejected);
  const known = new Set(acceptedIn(book).map(({ key }) => key));
  for (const { key, text } of chosen(
    book,
    keys.filter((each) => known.has(each) || !rejected.has(each)),
  )) {
    book.rules = withoutRule(book.rules, key);
    book.entries.delete(key);
    if (!rejected.has(key)) book.rejected = withRule(book.rejected, redactSecrets(text), false);
    note(book, `Rejected: ${text}`);
  }
}

function chosen(book: Rulebook, keys: readonly string[]): { key: string; text: string }[] {
  const rules = [...acceptedIn(book), ...candidatesIn(book)];
  return [...new Set(keys)].map((key) => {
    const rule = rules.find((each) => each.key === key);
    if (rule) return rule;
    throw new TacitError(
      'not-found',
      'That rule has changed or gone since it was listed, so nothing was done. List the rules again.',
    );
  });
}

export function markSeen(book: Rulebook): void {
  for (const entry of candidatesIn(book)) book.entries.set(entry.key, { ...entry, isSeen: true });
}

/** Skips what is known, was rejected, holds a secret or is too long. Returns the texts that were added, as given. */
export function addCandidates(book: Rulebook, texts: readonly string[]): string[] {
  const known = new Set([...keysIn(book.rules), ...keysIn(book.rejected), ...book.entries.keys()]);
  let room = MAX_CANDIDATES - candidatesIn(book).length;
  return texts.filter((given) => {
    if (room <= 0 || given.length > MAX_RULE_LENGTH || findSecret(given)) return false;
    const text = asListed(oneLine(given, MAX_RULE_LENGTH));
    // Only a text that reads back as itself can be told from a hand edit once it is in rules.md.
    if (text === undefined || asListed(text) !== text || text.includes('<!--') || findSecret(text))
      return false;
    const entry = newEntry(text, 'import');
    if (known.has(entry.key)) return false;
    known.add(entry.key);
    book.entries.set(entry.key, entry);
    room--;
    return true;
  });
}

function asListed(line: string): string | undefined {
  return parseRules(`- ${line}`)[0]?.text;
}
