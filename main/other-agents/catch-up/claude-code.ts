// Claude Code keeps each session for a month, and every typed prompt for good in history.jsonl.
import { basename } from 'node:path';
import * as z from 'zod';
import { typedPrompt } from '../typed-prompt.ts';
import { openHistory } from './claude-history.ts';
import { copyDetector } from './copies.ts';
import { contentSchema, type Prompt, type Transcripts, textsOf, timeSchema } from './transcripts.ts';

const origin = z.object({ kind: z.string() }).nullish();
/** Loose, because its flags, such as `isMeta`, count whatever their type. */
const recordSchema = z.looseObject({
  type: z.string(),
  uuid: z.string().optional(),
  sessionId: z.string().optional(),
  cwd: z.string(),
  timestamp: timeSchema,
  origin,
  message: z.object({ content: contentSchema }).optional(),
  attachment: z
    .looseObject({
      type: z.literal('queued_command'),
      commandMode: z.literal('prompt'),
      prompt: contentSchema,
      origin,
    })
    .optional(),
});
type SessionRecord = z.infer<typeof recordSchema>;

const DENIAL =
  /^The user doesn't want to proceed with this tool use\.[^\n]{0,200}the user said:\s(.*?)(?:\n\nNote: The user's next message.*)?$/s;
/** Claude Code itself words every error of these. A command, a page or an MCP server could print a denial. */
const CANNOT_IMITATE = /^(?:Edit|MultiEdit|Write|NotebookEdit|ExitPlanMode)$/;

const isToolOutput = (line: Buffer): boolean =>
  line.includes('"type":"tool_result"') && !line.includes('the user said:');

/** The user's words in a record: a prompt, steering in mid-turn, or their reason for a denial. */
function textsIn(record: SessionRecord, edits: ReadonlySet<unknown>): string[] {
  const { type, attachment, message, promptSource } = record;
  const isHuman = [record, attachment].every(
    (part) => !part?.isMeta && (part?.origin?.kind ?? 'human') === 'human',
  );
  if (!isHuman || promptSource === 'system') return [];
  if (type === 'attachment') return textsOf(attachment?.prompt);
  if (type !== 'user' || !message) return [];
  const results = message.content.filter((block) => block.type === 'tool_result');
  if (results.length === 0) return textsOf(message.content);
  // Newer releases mark a denial on the record, where no tool's output can reach.
  const isMarked = record.toolDenialKind === 'user-rejected' && results.length === 1;
  return results
    .filter((result) => result.is_error === true && (isMarked || edits.has(result.tool_use_id)))
    .flatMap(
      ({ content }) => DENIAL.exec(textsOf(contentSchema.safeParse(content).data)[0] ?? '')?.[1] ?? [],
    );
}

export async function* claudePrompts(transcripts: Transcripts): AsyncGenerator<Prompt> {
  const history = await openHistory(transcripts);
  const isCopy = copyDetector();
  // Subagents' transcripts and stored tool results lie deeper.
  for (const file of await transcripts.files(['projects'], 1)) {
    const edits = new Set<unknown>();
    let previous: string | undefined;
    for await (const record of transcripts.records(file, recordSchema, isToolOutput)) {
      if (record.isSidechain || record.isCompactSummary || record.teamName) continue;
      if (record.type === 'assistant') {
        for (const { name, id } of record.message?.content ?? [])
          if (CANNOT_IMITATE.test(String(name))) edits.add(id);
        previous = textsOf(record.message?.content).at(-1) ?? previous;
      }
      const text = textsIn(record, edits).map(typedPrompt).filter(Boolean).join('\n');
      if (!text) continue;
      const session = record.sessionId ?? basename(file, '.jsonl');
      const prompt = { session, cwd: record.cwd, time: record.timestamp, text, previous };
      previous = undefined;
      if (!isCopy(prompt, record.uuid)) yield history.match(prompt);
    }
  }
  yield* history.unmatched();
}
