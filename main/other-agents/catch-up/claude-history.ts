// history.jsonl repeats the prompts of the sessions that still exist, and tells which part of each was pasted.
import * as z from 'zod';
import { groupBy } from '../../../shared/group-by.ts';
import { typedPrompt } from '../typed-prompt.ts';
import { digestOf } from './copies.ts';
import { type Prompt, Transcripts, timeSchema } from './transcripts.ts';

const entrySchema = z.object({
  display: z.string(),
  timestamp: timeSchema,
  project: z.string(),
  sessionId: z.string().optional(),
});

const PASTE = /\[(?:Pasted text|\.\.\.Truncated text) #\d+[^\]\n]{0,30}\]/;
/** `/review the last commit`, or `!ls` for the shell. */
const COMMAND = /^(?:\/[\w:-]+(?:\s|$)|!)/;
/** The two files note one prompt within this time of each other, unless it waited for a turn to end. */
const SAME_MOMENT_MS = 10_000;

interface History {
  /** Takes note of a session's prompt, and gives it back without its pastes. */
  match(prompt: Prompt): Prompt;
  /** The prompts that no session had. */
  unmatched(): AsyncGenerator<Prompt>;
}

interface Entry extends Pick<Prompt, 'session' | 'time'> {
  line: number;
  digest: string;
  /** What was typed around its pastes. Absent if it has none. */
  pieces?: string[];
}

const piecesOf = (text: string): string[] => text.split(PASTE).map((piece) => piece.trim());
const withoutPastes = (pieces: string[]): string => pieces.filter(Boolean).join('\n\n');

export async function openHistory(transcripts: Transcripts): Promise<History> {
  const files = await transcripts.files(['history.jsonl'], 0);
  async function* prompts(pass: Transcripts): AsyncGenerator<Prompt & { line: number }> {
    let line = 0;
    for (const file of files) {
      for await (const { display, timestamp: time, project, sessionId } of pass.records(file, entrySchema)) {
        const text = COMMAND.test(display) ? '' : typedPrompt(display);
        // Early releases noted no session, so a day counts as one.
        const session = sessionId ?? new Date(time).toDateString();
        if (text) yield { session, cwd: project, time, text, line: line++ };
      }
    }
  }

  // The file is read twice so that its texts need not be held. Only the second pass tells what it skips.
  const entries: Entry[] = [];
  for await (const { session, time, text, line } of prompts(
    new Transcripts(transcripts.dir, transcripts.signal),
  ))
    entries.push({
      session,
      time,
      line,
      digest: digestOf(text),
      pieces: PASTE.test(text) ? piecesOf(text) : undefined,
    });

  const byDigest = groupBy(entries, ({ digest }) => digest);
  const withPastes = entries.filter(({ pieces }) => pieces);
  const matched = new Set<number>();
  return {
    match(prompt) {
      const isNear = ({ time }: Entry): boolean => Math.abs(time - prompt.time) < SAME_MOMENT_MS;
      const isOpen = (entry: Entry): boolean =>
        (entry.session === prompt.session || isNear(entry)) && !matched.has(entry.line);
      const surrounds = (entry: Entry): boolean =>
        (isNear(entry) || withoutPastes(entry.pieces ?? []) !== '') &&
        entry.pieces?.every((piece) => prompt.text.includes(piece)) === true;
      const entry =
        byDigest.get(digestOf(prompt.text))?.find(isOpen) ??
        withPastes.find((other) => isOpen(other) && surrounds(other));
      if (!entry) return prompt;
      matched.add(entry.line);
      return entry.pieces ? { ...prompt, text: withoutPastes(entry.pieces), sent: prompt.text } : prompt;
    },
    async *unmatched() {
      for await (const prompt of prompts(transcripts))
        if (!matched.has(prompt.line)) yield { ...prompt, text: withoutPastes(piecesOf(prompt.text)) };
    },
  };
}
