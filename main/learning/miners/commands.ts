import { groupBy } from '../../../shared/group-by.ts';
import type { Purpose } from '../../platform/command-purpose.ts';
import type { Observed } from '../observation.ts';
import { type Finding, type Miner, ofKind } from './finding.ts';
import { isPlainCommand } from './rule-words.ts';

type Run = Observed<'command'>;

const MIN_RUNS = 2;
/** A rule is withdrawn only once another command succeeds this many times as often, so that rules do not flap. */
const LEAD_TO_REPLACE = 2;
const RECENT_RUNS = 30;

const TASKS: Record<Purpose, string> = {
  test: 'Run the tests',
  build: 'Build',
  typecheck: 'Check types',
  lint: 'Lint',
  format: 'Format the code',
  install: 'Install dependencies',
};

const succeeded = ({ outcome }: Run): boolean => outcome === 'ok';
const failed = ({ outcome }: Run): boolean => outcome === 'failed';

/** For each purpose, the command that has lately succeeded most. */
export const mineWorkingCommands: Miner = (observations) => {
  const runs = ofKind(observations, 'command');
  const byPurpose: Map<string, Run[]> = groupBy(runs, ({ purpose }) => purpose);
  return Object.entries(TASKS).flatMap(([purpose, task]) => {
    const all = byPurpose.get(purpose) ?? [];
    const recent = groupBy(all.filter(succeeded).slice(-RECENT_RUNS), ({ stem }) => stem);
    const stems = [...groupBy(all, ({ stem }) => stem)]
      .filter(([stem, seen]) => seen.filter(succeeded).length >= MIN_RUNS && isPlainCommand(stem))
      .map(([stem, seen]) => ({
        stem,
        seen,
        isBroken: seen.slice(-MIN_RUNS).every(failed),
        lately: recent.get(stem)?.length ?? 0,
      }));
    const [best] = stems.filter(({ isBroken }) => !isBroken).sort((a, b) => b.lately - a.lately);
    return stems
      .filter((each) => each === best || each.isBroken || each.lately * LEAD_TO_REPLACE < (best?.lately ?? 0))
      .map(
        (each): Finding => ({
          text: `${task} with \`${each.stem}\`.`,
          verdict: each === best ? 'supported' : 'refuted',
          evidence: each.seen
            .filter(succeeded)
            .map(({ day, command }) => ({ day, text: `\`${command}\` succeeded` })),
        }),
      );
  });
};

/** A red run shows that the command works, so it speaks against this rule as a success does. */
export const mineFailingCommands: Miner = (observations) => {
  const runs = ofKind(observations, 'command');
  const working = new Set(runs.filter((run) => !failed(run)).map(({ stem }) => stem));
  // The whole command, because its fault may be in the arguments that the stem leaves out.
  const failures = groupBy(runs.filter(failed), ({ stem, command }) => stem && command);
  return [...failures]
    .filter(([command, seen]) => seen.length >= MIN_RUNS && isPlainCommand(command))
    .map(([command, seen]) => ({
      text: `Avoid \`${command}\`: it has only ever failed here.`,
      verdict: working.has(seen[0]?.stem) ? 'refuted' : 'supported',
      evidence: seen.map(({ day }) => ({ day, text: `\`${command}\` failed` })),
    }));
};
