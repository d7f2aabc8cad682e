import type { Observed } from '../observation.ts';
import type { Finding, Miner } from './finding.ts';
import { isPlainCommand, isPlainPath } from './rule-words.ts';

const MIN_DENIALS = 2;

/** Only denials in a row count: one that is followed by an approval was about the details. */
export const mineDenials: Miner = (observations) => {
  const streaks = {
    run: new Map<string, Observed<'denied'>[]>(),
    edit: new Map<string, Observed<'denied'>[]>(),
  };
  for (const each of observations) {
    if (each.kind === 'denied') {
      const streak = streaks[each.verb].get(each.target) ?? [];
      streak.push(each);
      streaks[each.verb].set(each.target, streak);
    } else if (each.kind === 'edit') streaks.edit.get(each.path)?.splice(0);
    else if (each.kind === 'command') {
      for (const action of [each.action, ...each.action.split(' && ')]) streaks.run.get(action)?.splice(0);
    }
  }
  return (['run', 'edit'] as const).flatMap((verb) =>
    [...streaks[verb]]
      .filter(([target]) => (verb === 'run' ? isPlainCommand : isPlainPath)(target))
      .map(
        ([target, streak]): Finding => ({
          text: `Do not ${verb} \`${target}\` unless asked: the user keeps denying it.`,
          verdict: streak.length >= MIN_DENIALS ? 'supported' : 'refuted',
          evidence: streak.map(({ day, subject, reason }) => ({
            day,
            text: `Denied \`${subject}\`${reason ? `: ${reason}` : ''}`,
          })),
        }),
      ),
  );
};
