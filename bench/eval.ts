// `npm run eval`: scores the on-device rules, and a model if one is given, through the product's own pipeline.
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import * as z from 'zod';
import type { Complete } from '../main/memory/extraction/types.ts';
import { connectionFromEnv } from '../main/model/environment.ts';
import { startLiveModel } from '../scripts/live-model.mjs';
import { messageOf } from '../shared/errors.ts';
import { CUSTOM_PRESET } from '../shared/presets.ts';
import { type MemoryCodeScore, readDialogues, scoreMemoryCode } from './eval/memorycode.ts';
import { readMessages, sample, scoreMessages, scoreWithoutModel } from './eval/messages.ts';
import { recordedModel } from './eval/recorded-model.ts';
import type { Column } from './eval/trial.ts';
import { LABELLED_TURNS, readTurns, scoreTurns, spread, type TurnsScore } from './eval/turns.ts';

const SAMPLED_MESSAGES = 100;

function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a number of turns, such as 20.');
  return Number(text);
}

const options = new Command('npm run eval --')
  .description('Scores extraction: the on-device rules, and the model in OPENAI_MODEL if that is set.')
  .option('--live', 'score the local model, which is fetched and started')
  .option('--messages', 'score on the messy messages only')
  .option('--turns <file>', 'other labelled turns')
  .option('--memorycode <file>', 'score on MemoryCode instead')
  .option('--limit <turns>', 'about this many turns, for slow models', wholeNumber)
  .option('--replies <folder>', "where the model's replies are kept", join(tmpdir(), 'tacit-eval-replies'))
  .option('--verbose', 'print each reply and what was kept')
  .parse()
  .opts<{
    live?: true;
    messages?: true;
    replies: string;
    turns?: string;
    memorycode?: string;
    limit?: number;
    verbose?: true;
  }>();

const log = (line: string): void => (options.verbose ? console.error(line) : undefined);

function turnsColumn(score: TurnsScore): Column {
  return {
    Turns: score.turns,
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
    'Failed requests or replies': score.failures,
  };
}

function memoryCodeColumn(score: MemoryCodeScore): Column {
  return {
    Turns: score.turns,
    'Current rules held': `${score.currentHeld} of ${score.current}`,
    'Replaced rules still live': `${score.replacedLive} of ${score.replaced}`,
    'Live facts that state no taught rule': `${score.junk} of ${score.live}`,
    'Changes suggested': score.suggested,
    'held for approval': score.proposed,
    'Failed requests or replies': score.failures,
  };
}

/** One table. `score` gives the column of a model, or without one of the on-device rules on the same turns. */
interface Benchmark {
  score(complete?: Complete): Promise<Column>;
  otherColumns?(): Promise<Record<string, Column>>;
}

/** Reads the data first, so that a wrong path fails before a model is started. */
async function loadBenchmarks(): Promise<Benchmark[]> {
  const limit = options.limit ?? Number.POSITIVE_INFINITY;
  if (options.memorycode) {
    const dialogues = await readDialogues(options.memorycode);
    return [{ score: (complete) => scoreMemoryCode(dialogues, limit, complete, log).then(memoryCodeColumn) }];
  }
  const turns = spread(await readTurns(options.turns ?? LABELLED_TURNS), limit);
  const onTurns: Benchmark = { score: (complete) => scoreTurns(turns, complete, log).then(turnsColumn) };
  if (options.turns) return [onTurns];
  const messages = await readMessages();
  const sampled = sample(messages, options.limit ?? SAMPLED_MESSAGES);
  const onMessages: Benchmark = {
    score: (complete) =>
      scoreMessages(
        sampled.map((one) => [one]),
        complete,
        log,
      ),
    otherColumns: () => scoreWithoutModel(messages),
  };
  return options.messages ? [onMessages] : [onMessages, onTurns];
}

function printTable(columns: Record<string, Column>): void {
  const row = (cells: unknown[]): void => console.log(`| ${cells.join(' | ')} |`);
  const values = Object.values(columns);
  row(['', ...Object.keys(columns)]);
  row(['---', ...values.map(() => '---')]);
  for (const label of new Set(values.flatMap(Object.keys)))
    row([label, ...values.map((column) => column[label])]);
  console.log();
}

async function main(): Promise<void> {
  const benchmarks = await loadBenchmarks();
  const live = options.live && (await startLiveModel());
  try {
    const connection = live ? { ...live, preset: CUSTOM_PRESET.id } : connectionFromEnv(process.env);
    if (!connection)
      console.error('No model is scored. Set OPENAI_MODEL and OPENAI_BASE_URL, or pass --live.');
    for (const { score, otherColumns } of benchmarks) {
      const columns: Record<string, Column> = {
        ...(await otherColumns?.()),
        'On-device rules': await score(),
      };
      if (connection) {
        const { complete, tokensEach } = recordedModel(connection, options.replies, log);
        columns[connection.model] = { ...(await score(complete)), 'Tokens a request': tokensEach() };
      }
      printTable(columns);
    }
  } finally {
    await live?.stop();
  }
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
}

await main().catch((error) => {
  const isBadData = error instanceof z.ZodError || error instanceof SyntaxError;
  const cause =
    error instanceof z.ZodError ? z.prettifyError(error).split('\n', 2).join(' ') : messageOf(error);
  console.error(isBadData ? `Could not read ${options.memorycode ?? options.turns}: ${cause}` : cause);
  process.exitCode = 1;
});
