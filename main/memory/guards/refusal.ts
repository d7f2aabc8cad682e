import { describeRule, type GuardedMemory } from '../../../shared/guard.ts';
import { oneLine } from '../../platform/command-text.ts';
import { withoutSecrets } from '../recall/without-secrets.ts';

const MAX_NAMED = 3;
const MAX_WORDS_LENGTH = 600;

/** What a model is told of the memories that stopped its call: what the guard stops, and why, as the user put it. */
export function reasonsOf(memories: readonly GuardedMemory[]): string {
  return memories
    .slice(0, MAX_NAMED)
    .map(withoutSecrets)
    .map(({ guard, content, quote = content }) => {
      const [rule, said] = [oneLine(content, MAX_WORDS_LENGTH), oneLine(quote, MAX_WORDS_LENGTH)];
      const saved = said.toLowerCase().includes(rule.toLowerCase()) ? '' : ` It is saved as: “${rule}”`;
      return `The guard stops ${describeRule(guard)}. The user's words: “${said}”${saved}`;
    })
    .join('\n');
}
