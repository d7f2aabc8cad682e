// `npm run eval`: scores the on-device rules, and a model if one is given, through the product's own pipeline.
import { cpus } from 'node:os';
import { Command, InvalidArgumentError } from 'commander';
import * as z from 'zod';
import type { Complete } from '../main/memory/extraction/types.ts';
import { connectModel } from '../main/model/client.ts';
import { connectionFromEnv } from '../main/model/environment.ts';
import type { Connection } from '../main/model/types.ts';
import { startLiveModel } from '../scripts/live-model.mjs';
import { messageOf } from '../shared/errors.ts';
import { CUSTOM_PRESET } from '../shared/presets.ts';
import { type MemoryCodeScore, readDialogues, scoreMemoryCode } from './eval/memorycode.ts';
import { LABELLED_TURNS, readTurns, scoreTurns, spread, type TurnsScore } from './eval/turns.ts';

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a number of turns, such as 20.');
  return Number(text);
}

const options = new Command('npm run eval --')
  .description('Scores extraction: the on-device rules, and the model in OPENAI_MODEL if that is set.')
  .option('--live', 'score the local model, which is fetched and started')
  .option('--turns <file>', 'other labelled turns')
  .option('--memorycode <file>', 'score on MemoryCode instead')
  .option('--limit <turns>', 'about this many turns, for slow models', wholeNumber)
  .option('--verbose', 'print each reply and what was kept')
  .parse()
  .opts<{ live?: true; turns?: string; memorycode?: string; limit?: number; verbose?: true }>();

const log = (line: string): void => (options.verbose ? console.error(line) : undefined);

type Column = Record<string, string | number>;

function turnsColumn(score: TurnsScore): Column {
  return {
    'Facts found': `${score.found} of ${score.facts}`,
    'with the right type': score.foundWithType,
    'Facts left waiting for approval': score.onlyProposed,
    'Plain facts found, with the right type': `${score.plainFoundWithType} of ${score.plainFacts}`,
    'Turns with nothing to keep that were saved from': `${score.emptyTurnsSavedFrom} of ${score.emptyTurns}`,
    'Junk changes suggested in those turns': score.junkSuggested,
    'dropped by the checks': score.junkSuggested - score.junkProposed - score.junkSaved,
    'held for approval': score.junkProposed,
    saved: score.junkSaved,
    'Turns that left a replaced fact or a secret live': score.staleLeft,
  };
}

function memoryCodeColumn(score: MemoryCodeScore): Column {
  return {
    'Current rules held': `${score.currentHeld} of ${score.current}`,
    'Replaced rules still live': `${score.replacedLive} of ${score.replaced}`,
    'Live facts that state no taught rule': `${score.junk} of ${score.live}`,
    'Changes suggested': score.suggested,
    'held for approval': score.proposed,
  };
}

type Scorer = (complete?: Complete) => Promise<{ turns: number; failures: number; column: Column }>;

/** Reads the data first, so that a wrong path fails before a model is started. */
async function loadScorer(): Promise<Scorer> {
  const limit = options.limit ?? Number.POSITIVE_INFINITY;
  if (options.memorycode) {
    const dialogues = await readDialogues(options.memorycode);
    return async (complete) => {
      const score = await scoreMemoryCode(dialogues, limit, complete, log);
      return { ...score, column: memoryCodeColumn(score) };
    };
  }
  const turns = spread(await readTurns(options.turns ?? LABELLED_TURNS), limit);
  return async (complete) => {
    const score = await scoreTurns(turns, complete, log);
    return { ...score, column: turnsColumn(score) };
  };
}

async function measure(scorer: Scorer, connection?: Connection): Promise<Column> {
  let tokens: number | undefined = 0;
  const model =
    connection &&
    connectModel(connection, {
      onUsage(_purpose, usage) {
        tokens = usage && tokens !== undefined ? tokens + usage.input + usage.output : undefined;
      },
    });
  const complete: Complete | undefined =
    model &&
    (async (prompt, { signal }) => {
      const reply = await model.complete(prompt, { signal, purpose: 'memory', json: true });
      log(reply);
      return reply;
    });
  const { turns, failures, column } = await scorer(complete);
  return {
    Turns: turns,
    ...column,
    'Failed requests or replies': failures,
    'Tokens a turn': tokens === undefined ? 'not reported' : Math.round(tokens / Math.max(1, turns)),
  };
}

function printTable(columns: Record<string, Column>): void {
  const row = (cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);
  const values = Object.values(columns);
  row(['', ...Object.keys(columns)]);
  row(['---', ...values.map(() => '---')]);
  for (const label of Object.keys(values[0] ?? {})) row([label, ...values.map((column) => column[label])]);
  console.log(`\nNode ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
}

async function main(): Promise<void> {
  const scorer = await loadScorer();
  const columns: Record<string, Column> = { 'On-device rules': await measure(scorer) };
  const live = options.live && (await startLiveModel());
  try {
    const connection = live ? { ...live, preset: CUSTOM_PRESET.id } : connectionFromEnv(process.env);
    if (connection) columns[connection.model] = await measure(scorer, connection);
    else console.error('No model was scored. Set OPENAI_MODEL and OPENAI_BASE_URL, or pass --live.');
  } finally {
    await live?.stop();
  }
  printTable(columns);
}

await main().catch((error) => {
  const isBadData = error instanceof z.ZodError || error instanceof SyntaxError;
  const cause =
    error instanceof z.ZodError ? z.prettifyError(error).split('\n', 2).join(' ') : messageOf(error);
  console.error(isBadData ? `Could not read ${options.memorycode ?? options.turns}: ${cause}` : cause);
  process.exitCode = 1;
});
