// What becomes of a guard when the rule that it rests on is rewritten or replaced.
import type { Guard } from '../../../shared/guard.ts';
import type { Memory } from '../../../shared/memory.ts';
import { contentWords, plainWords } from '../text/words.ts';
import { sidesOf } from './bans.ts';
import { asProposal } from './fields.ts';

/** Sharing these with a guard proves nothing: "Install with uv" does not ask for `pip install`. */
const SAYS_LITTLE = /^(install|add|run|path)$/;

interface Change {
  action: 'add' | 'update' | 'delete';
  content: string;
  quote?: string;
  target?: { id: string };
}

/**
 * The guard once a model has rewritten its memory, or another memory has replaced it. "We use pip again" must not go on
 * stopping pip, so where the new text names what the guard stops and does not ban it, the user is asked.
 */
export function guardAfterRewrite(guard: Guard, rule: string): Guard {
  const stopped = plainWords(guard.command ?? guard.text ?? guard.files ?? '');
  const telling = new Set(stopped.filter((word) => !SAYS_LITTLE.test(word)));
  const names = (text: string): boolean => plainWords(text).some((word) => telling.has(word));
  return names(rule) && !names(sidesOf(rule).banned.join(' ')) ? asProposal(guard) : guard;
}

/** A memory has one guard, so a successor keeps its own, even a damaged one. */
export function guardHandedOn(
  old: Memory,
  successor: Pick<Memory, 'content' | 'guard' | 'guardFault'>,
): Guard | undefined {
  const isFree = !successor.guard && !successor.guardFault;
  return old.guard && isFree ? guardAfterRewrite(old.guard, successor.content) : undefined;
}

/** A model may replace a rule by deleting it and saving another: the one that rests on the same words, or is most like it. */
export function guardsInherited(
  changes: Change[],
  get: (id: string) => Memory | undefined,
): Map<Change, Guard> {
  const inherited = new Map<Change, Guard>();
  const targetOf = ({ target }: Change): Memory | undefined => target && get(target.id);
  const saved = changes.filter(({ action }) => action !== 'delete');
  for (const deletion of changes.filter(({ action }) => action === 'delete')) {
    const old = targetOf(deletion);
    if (!old?.guard) continue;
    const words = new Set(contentWords(`${old.content} ${deletion.quote ?? ''}`));
    const shared = ({ content }: Change): number =>
      contentWords(content).filter((word) => words.has(word)).length;
    const [heir] = saved.filter(shared).sort((a, b) => shared(b) - shared(a));
    const guard = heir && guardHandedOn(old, { ...targetOf(heir), content: heir.content });
    if (guard) inherited.set(heir, guard);
  }
  return inherited;
}
