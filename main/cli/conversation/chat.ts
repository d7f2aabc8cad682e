import { clearLine, createInterface, cursorTo } from 'node:readline';
import type { ApprovalAnswer, ToolItem } from '../../../shared/chat.ts';
import { messageOf } from '../../../shared/errors.ts';
import { chosenPrefixes } from '../../agent/permissions/prefixes.ts';
import { tell } from '../output.ts';
import { stopOnSignals } from './interrupt.ts';
import { type ConversationOptions, TerminalChat } from './terminal-chat.ts';

export function approvalQuestion({ name, arguments: args, subject, diff, approval }: ToolItem): string {
  const background =
    name === 'run_command' && JSON.parse(args).background && 'It runs on in the background, after the turn.';
  const always = approval?.always ? `, a for always in this chat (${approval.always})` : '';
  const question = `Allow? y for yes${always}, or n and an optional reason.`;
  const editing =
    approval?.prefixes && 'To cover another start, type it after a colon, as in “a: npm run lint”.';
  return [`${name} ${subject}`, diff, background, approval?.warning, question, editing]
    .filter(Boolean)
    .join('\n');
}

function approvalFrom(line: string): ApprovalAnswer {
  if (/^y(es)?$/i.test(line)) return { choice: 'allow' };
  if (/^a(lways)?$/i.test(line)) return { choice: 'always' };
  const edited = /^a(?:lways)?:(.*)/i.exec(line)?.[1];
  if (edited !== undefined) return { choice: 'always', prefixes: edited.split('&&') };
  return { choice: 'deny', reason: line.replace(/^no?\b[\s,.:]*/i, '') || undefined };
}

/** A turn for each line, until the end of input. */
export async function runChat(options: ConversationOptions): Promise<number> {
  const attended = Boolean(process.stdin.isTTY);
  const input = createInterface({ input: process.stdin, output: attended ? process.stderr : undefined });
  const lines = input[Symbol.asyncIterator]();
  let ended = false;
  input.once('close', () => {
    ended = true;
  });

  // A question that Ctrl+C cut off leaves its read open, and the next line belongs to whoever asks next.
  let reading: Promise<IteratorResult<string>> | undefined;
  async function readLine(): Promise<string | undefined> {
    if (attended && !ended) input.prompt();
    reading ??= lines.next();
    const { done, value } = await reading;
    reading = undefined;
    return done ? undefined : value.trim();
  }

  async function approve(item: ToolItem): Promise<ApprovalAnswer | undefined> {
    tell(approvalQuestion(item));
    const line = await readLine();
    if (line === undefined) return undefined;
    const answer = approvalFrom(line);
    try {
      chosenPrefixes(item.approval ?? {}, answer);
      return answer;
    } catch (error) {
      tell(messageOf(error));
      return approve(item);
    }
  }

  function interject(message: string): void {
    const atPrompt = reading && !ended && process.stderr.isTTY;
    if (atPrompt) {
      clearLine(process.stderr, 0);
      cursorTo(process.stderr, 0);
    }
    tell(message);
    if (atPrompt) input.prompt(true);
  }

  const terminal = new TerminalChat(
    { ...options, undoable: true },
    attended ? { approve, interject } : undefined,
  );
  stopOnSignals(terminal);
  input.on('SIGINT', () => {
    if (terminal.chat.status().activity !== 'idle') void terminal.chat.stop();
    else if (input.line === '') input.close();
    // As in a shell, what was typed is dropped: to the end of the line, then back to its start.
    if (!ended) for (const name of ['e', 'u']) input.write(null, { ctrl: true, name });
  });
  if (attended) {
    const memory = options.memory ? 'on' : 'off; /memory on switches it';
    const model = terminal.hasModel ? '' : ' No model is connected.';
    tell(`Tacit, in ${options.folder}. Memory is ${memory}.${model} Ctrl+D ends the chat.`);
  }

  let failed = false;
  for (let line = await readLine(); line !== undefined && !terminal.closed; line = await readLine()) {
    if (!line) continue;
    const completed = await terminal.turn(line).catch((error: unknown) => tell(messageOf(error)));
    failed ||= !completed;
  }
  await terminal.close({ wait: true });
  return failed && !attended ? 1 : 0;
}
