import { join } from 'node:path';
import type { LearningView, Rule } from '../../../shared/learning.ts';
import { writeAtomic } from '../../platform/files.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { readJson } from '../json-file.ts';
import { type Entry, freshDays, ledgerSchema } from './ledger.ts';
import { appendLines, readMarkdown, saveMarkdown } from './markdown-file.ts';
import { type ListedRule, parseRules, withRule } from './rule-list.ts';

export const RULES_FILE = 'rules.md';

const BLANK_RULES = `# Rules

<!-- Each line below goes into the system prompt. Add, reword or delete them freely.
     One that ends in (auto) retires when its evidence dries up; remove the mark to keep it. -->

`;
const BLANK_REJECTED =
  '# Rejected rules\n\n<!-- These are never proposed again. Delete a line to allow it. -->\n\n';
const BLANK_JOURNAL = '# Journal\n\n';
const JOURNAL_LINE = /^\s*[-*+] (\d{4}-\d\d-\d\d):? +(.*\S)/gm;
const SHOWN_JOURNAL = 200;

/** The learning files as they are now. Changes are made to this copy and then saved together. */
export interface Rulebook {
  /** The text of rules.md, rejected.md and journal.md. */
  rules: string;
  rejected: string;
  journal: string;
  entries: Map<string, Entry>;
  today: string;
}

/** Call `save` under the lock that the reading was done under. It resolves to whether anything changed. */
export async function readRulebook(
  dir: string,
  today: string,
): Promise<{ book: Rulebook; save(): Promise<boolean> }> {
  const ledgerFile = join(dir, 'ledger.json');
  const ledger = (await readJson(ledgerFile, ledgerSchema)) ?? [];
  const [rules, rejected, journal] = await Promise.all([
    readMarkdown(join(dir, RULES_FILE), BLANK_RULES),
    readMarkdown(join(dir, 'rejected.md'), BLANK_REJECTED),
    readMarkdown(join(dir, 'journal.md'), BLANK_JOURNAL),
  ]);
  const entries = new Map(ledger.map((entry) => [entry.key, entry]));
  const book = { rules: rules.text, rejected: rejected.text, journal: journal.text, entries, today };
  takeInHandEdits(book);

  const original = JSON.stringify(ledger);
  let saved = original;
  async function saveLedger(isListed: (key: string) => boolean): Promise<void> {
    const json = JSON.stringify(
      [...entries.values()].map((entry) => ({ ...entry, isListed: isListed(entry.key) })),
    );
    if (json !== saved) await writeAtomic(ledgerFile, json, { sync: book.rules !== rules.text });
    saved = json;
  }

  /** The ledger lists a rule only while rules.md has it, or a crash in between would look like a deletion by hand. */
  async function save(): Promise<boolean> {
    const [before, after] = [keysIn(rules.text), keysIn(book.rules)];
    await saveMarkdown(rejected, book.rejected);
    await saveLedger((key) => before.has(key) && after.has(key));
    if (book.rules !== rules.text) {
      await saveMarkdown(rules, book.rules);
      await saveLedger((key) => after.has(key));
    }
    await saveMarkdown(journal, book.journal);
    return saved !== original || book.journal !== journal.text;
  }
  return { book, save };
}

export function keysIn(markdown: string): Set<string> {
  return new Set(parseRules(markdown).map(({ key }) => key));
}

/** A rule that was deleted or reworded by hand must not come back in its old words. */
function takeInHandEdits(book: Rulebook): void {
  const [listed, rejected] = [keysIn(book.rules), keysIn(book.rejected)];
  for (const { key, text, isListed } of book.entries.values()) {
    if (listed.has(key) || !(isListed || rejected.has(key))) continue;
    book.entries.delete(key);
    if (rejected.has(key)) continue;
    book.rejected = withRule(book.rejected, text, false);
    note(book, `Removed or reworded by hand: ${text}`);
  }
}

export function note(book: Rulebook, text: string): void {
  book.journal = appendLines(book.journal, [`- ${book.today}: ${redactSecrets(text)}`]);
}

export function candidatesIn(book: Rulebook): Entry[] {
  const listed = keysIn(book.rules);
  return [...book.entries.values()].filter(({ key }) => !listed.has(key));
}

/** A line that ends in "(auto)" counts as automatic only until the user rewords it. */
export function acceptedIn(book: Rulebook): Rule[] {
  const unique = new Map<string, ListedRule>(parseRules(book.rules).map((rule) => [rule.key, rule]));
  return [...unique.values()].map(({ key, text, isMarkedAuto }) => {
    const entry = book.entries.get(key);
    const auto = isMarkedAuto && entry?.promotedOn !== undefined && entry.text === text;
    return { key, text, auto, ...supportOf(entry) };
  });
}

function supportOf(entry?: Entry): Pick<Rule, 'sightings' | 'days' | 'evidence'> {
  return {
    sightings: entry?.sightings ?? 0,
    days: entry ? freshDays(entry) : 0,
    evidence: entry?.evidence ?? [],
  };
}

export function viewOf(book: Rulebook, dir: string): LearningView {
  const candidates = candidatesIn(book);
  const journal = [...book.journal.matchAll(JOURNAL_LINE)].slice(-SHOWN_JOURNAL).reverse();
  return {
    dir,
    candidates: candidates.map((entry) => ({
      key: entry.key,
      text: entry.text,
      auto: false,
      ...supportOf(entry),
    })),
    accepted: acceptedIn(book).map((rule) => ({ ...rule, text: redactSecrets(rule.text) })),
    journal: journal.map(([, day = '', text = '']) => ({ day, text })),
    unseen: candidates.filter(({ isSeen }) => !isSeen).length,
  };
}
