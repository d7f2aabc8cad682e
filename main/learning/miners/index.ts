import { mineFailingCommands, mineWorkingCommands } from './commands.ts';
import { mineCorrections } from './corrections.ts';
import { mineDenials } from './denials.ts';
import type { Miner } from './finding.ts';
import { mineLibraries, mineNaming } from './habits.ts';

/** What the user did comes before what the agent did. */
const MINERS = [
  mineCorrections,
  mineDenials,
  mineWorkingCommands,
  mineFailingCommands,
  mineNaming,
  mineLibraries,
];

export const mineAll: Miner = (observations) => MINERS.flatMap((miner) => miner(observations));
