// What the evidence decides. None of it touches a rule that the user accepted or wrote.
import type { Rule } from '../../../shared/learning.ts';
import { findSecret } from '../../platform/secrets.ts';
import type { Finding } from '../miners/finding.ts';
import type { LearningOptions } from '../types.ts';
import { daysIdle, type Entry, freshDays, newEntry, withFinding } from './ledger.ts';
import { keyOf, withoutRule, withRule } from './rule-list.ts';
import { acceptedIn, candidatesIn, keysIn, note, type Rulebook } from './rulebook.ts';

type Settings = ReturnType<LearningOptions['settings']>;

const MAX_MINED_CANDIDATES = 80;
const MAX_RULES = 80;

/** New candidates go to the end, so that the numbers of those already listed keep their meaning. */
export function takeFindings(book: Rulebook, findings: readonly Finding[], source: Entry['source']): void {
  const rejected = keysIn(book.rejected);
  const accepted = new Map(acceptedIn(book).map((rule) => [rule.key, rule]));
  let room = MAX_MINED_CANDIDATES - candidatesIn(book).filter((entry) => entry.source !== 'import').length;
  for (const finding of findings) {
    const key = keyOf(finding.text);
    const [old, rule] = [book.entries.get(key), accepted.get(key)];
    if (finding.verdict === 'refuted') {
      if (rule?.auto) {
        book.rules = withoutRule(book.rules, key);
        note(book, `Withdrawn, as the evidence turned against it: ${rule.text}`);
      }
      if (rule ? rule.auto : old?.source !== 'import') book.entries.delete(key);
    } else if (old) {
      book.entries.set(key, withFinding(rule ? old : { ...old, text: finding.text, source }, finding));
    } else if (!rejected.has(key) && room > 0 && !findSecret(finding.text)) {
      book.entries.set(key, withFinding(newEntry(finding.text, source), finding));
      room--;
    }
  }
}

/** Makes room: a candidate goes when its evidence is both old and out of the log. */
export function dropFaded(book: Rulebook, findings: readonly Finding[], { retirementDays }: Settings): void {
  const old = candidatesIn(book).filter(
    (entry) => entry.source === 'log' && !entry.retiredOn && daysIdle(entry, book.today) >= retirementDays,
  );
  for (const { key, text } of old)
    if (!findings.some((finding) => finding.text === text)) book.entries.delete(key);
}

/** The accepted rules without those that are due to retire, which the first turn after a long break must not get. */
export function inForce(book: Rulebook, settings: Settings): Rule[] {
  return acceptedIn(book).filter((rule) => !isOverdue(book, rule, settings));
}

function isOverdue({ entries, today }: Rulebook, { key, auto }: Rule, { retirementDays }: Settings): boolean {
  const entry = entries.get(key);
  return auto && entry !== undefined && daysIdle(entry, today) >= retirementDays;
}

export function retireAndPromote(book: Rulebook, settings: Settings): void {
  const { today } = book;
  for (const { key } of acceptedIn(book).filter((rule) => isOverdue(book, rule, settings))) {
    const entry = book.entries.get(key);
    if (!entry) continue;
    book.rules = withoutRule(book.rules, key);
    // Deleted first so that it joins the end of the candidates.
    book.entries.delete(key);
    book.entries.set(key, { ...entry, promotedOn: undefined, retiredOn: today, isSeen: false });
    note(book, `Retired after ${days(daysIdle(entry, today))} without fresh evidence: ${entry.text}`);
  }

  if (!settings.dailyPromotion) return;
  const earned = candidatesIn(book).filter(
    (entry) => freshDays(entry) >= settings.promotionDays && daysIdle(entry, today) < settings.retirementDays,
  );
  for (const entry of earned.slice(0, Math.max(0, MAX_RULES - keysIn(book.rules).size))) {
    book.rules = withRule(book.rules, entry.text, true);
    book.entries.set(entry.key, { ...entry, promotedOn: today });
    note(book, `Promoted on evidence from ${days(freshDays(entry))}: ${entry.text}`);
  }
}

function days(count: number): string {
  return `${count} day${count === 1 ? '' : 's'}`;
}
