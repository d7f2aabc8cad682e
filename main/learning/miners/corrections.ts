import { groupBy } from '../../../shared/group-by.ts';
import { type Finding, type Miner, ofKind } from './finding.ts';
import { isPlainName } from './rule-words.ts';

/** By how many the swaps one way must outnumber those the other way. */
const MIN_LEAD = 2;

export const mineCorrections: Miner = (observations) => {
  const swaps = groupBy(ofKind(observations, 'correction'), ({ from, to }) => `${from} ${to}`);
  return [...swaps].flatMap(([pair, seen]): Finding[] => {
    const [from = '', to = ''] = pair.split(' ');
    const against = swaps.get(`${to} ${from}`)?.length ?? 0;
    const isSupported = seen.length - against >= MIN_LEAD;
    if ((!isSupported && against === 0) || !isPlainName(from) || !isPlainName(to)) return [];
    return [
      {
        text: `Prefer \`${to}\` over \`${from}\`.`,
        verdict: isSupported ? 'supported' : 'refuted',
        evidence: seen.map(({ day, path }) => ({ day, text: `${path}: \`${from}\` became \`${to}\`` })),
      },
    ];
  });
};
