// One request to the model, made to fit its window.

import type { AssistantItem } from '../../shared/chat.ts';
import { imagesOfMessage } from '../../shared/images.ts';
import { imagesIn } from '../../shared/parts.ts';
import { isOverflow } from '../model/errors.ts';
import type { Message, Model, StepReply, ToolSpec } from '../model/types.ts';
import { budgetOf, tokensOf } from './budget.ts';
import { compact } from './compaction.ts';
import { entriesOf, historyOf, messagesOf, userMessage, type View } from './history.ts';
import { offeredTools } from './mcp/tools.ts';
import { toolsFor } from './tools/index.ts';
import type { AgentHost } from './types.ts';
import { unlessStopped } from './unless-stopped.ts';

const SHORTENED =
  "Your message is too long for this model's window, so the middle of it was left out. Send less, or use a larger window.";
const TOO_MANY_IMAGES =
  'Not all of your images fit in one request to this model, so it sees only some. Send fewer at a time.';

/** Showing a reply costs time in step with its length, so the pause between two showings grows with it too. */
const CHARACTERS_PER_PAUSE_MS = 500;
const SHORTEST_PAUSE_MS = 20;

export interface Turn {
  host: AgentHost;
  model: Model;
  signal: AbortSignal;
  /** The model's window, or less once the server has found a request too long. */
  window: number;
}

interface Request {
  view: View;
  system: string;
  tools: ToolSpec[];
}

export async function prepare({ host, model, signal, window }: Turn): Promise<Request> {
  const mcp = host.mcp && (await unlessStopped(offeredTools(host.mcp, model.window), signal));
  for (const text of mcp?.notices ?? []) {
    const told = host.transcript.items().some((item) => item.kind === 'notice' && item.text === text);
    if (!told) host.transcript.addNotice('info', text);
  }
  const { system, memory } = await host.setup(model.window);
  const own = toolsFor({
    memory: memory !== undefined,
    chats: memory?.searchChats !== undefined,
    window: model.window,
  });
  const tools = [...own, ...(mcp?.tools ?? [])].map((tool) => tool.spec);
  return { view: { budget: budgetOf(window, system, tools), memory, images: host.images }, system, tools };
}

export async function takeStep(turn: Turn): Promise<{ reply: StepReply; view: View }> {
  const { host, model, signal } = turn;
  for (let retried = false; ; retried = true) {
    let request = await prepare(turn);
    let history = historyOf(host.transcript.items(), request.view);
    if (retried || tokensOf(history) > request.view.budget.room) {
      await compact(host.transcript, {
        keep: retried ? 'latest' : 'recent',
        view: request.view,
        model,
        signal,
      });
      // A summary takes a while. Meanwhile the user may have sent a message, or paused or edited memory.
      if (await host.steer?.(model, signal)) return takeStep(turn);
      request = await prepare(turn);
      history = historyOf(host.transcript.items(), request.view);
    }
    tellIfShortened(host, request.view);
    const used = request.view.budget.fixed + tokensOf(history);
    host.onContext({ used, window: model.window });

    try {
      return { reply: await stream(turn, request, history), view: request.view };
    } catch (error) {
      if (retried || !isOverflow(error)) throw error;
      // The real window is unknown, but smaller than what was sent. Under 4,000 little could be done in it.
      turn.window = Math.floor(Math.min(turn.window * 0.75, Math.max(used * 0.6, 4_000)));
    }
  }
}

/** Keeps the assistant item up to date, so that whatever arrived survives a failure or Stop. */
async function stream(
  { host, model, signal }: Turn,
  request: Request,
  history: Message[],
): Promise<StepReply> {
  let item: AssistantItem | undefined;
  const show = (
    { text, reasoning, state }: Pick<StepReply, 'text' | 'reasoning' | 'state'>,
    status: AssistantItem['status'],
  ): void => {
    item = {
      ...(item ?? host.transcript.stamp()),
      kind: 'assistant',
      text,
      reasoning,
      status,
      ...(state && { state }),
    };
    host.transcript.put(item);
  };

  let soFar = { text: '', reasoning: '' };
  let pause: NodeJS.Timeout | undefined;
  const showGrowth = (): void => {
    pause = undefined;
    if (soFar.text === (item?.text ?? '') && soFar.reasoning === (item?.reasoning ?? '')) return;
    show(soFar, 'streaming');
    const length = soFar.text.length + soFar.reasoning.length;
    pause = setTimeout(showGrowth, Math.max(SHORTEST_PAUSE_MS, length / CHARACTERS_PER_PAUSE_MS));
  };

  try {
    const reply = await model.step({
      messages: [{ role: 'system', content: request.system }, ...history],
      tools: request.tools,
      signal,
      onProgress(reply) {
        soFar = reply;
        if (!pause) showGrowth();
      },
      onNotice: (text) => host.transcript.addNotice('info', text),
    });
    if (item || reply.text || reply.calls.length > 0) show(reply, 'done');
    return reply;
  } catch (error) {
    if (item) show(soFar, signal.aborted ? 'stopped' : 'failed');
    throw error;
  } finally {
    clearTimeout(pause);
  }
}

function tellIfShortened({ transcript }: AgentHost, view: View): void {
  const items = transcript.items();
  const task = entriesOf(items).findLast((entry) => 'user' in entry)?.user;
  if (!task) return;
  const tellOnce = (text: string): void => {
    const told = items
      .slice(items.indexOf(task))
      .some((item) => item.kind === 'notice' && item.text === text);
    if (!told) transcript.addNotice('info', text, ['open-models']);
  };
  if (userMessage(task, view).shortened) tellOnce(SHORTENED);
  const sent = messagesOf([{ lastId: task.id, user: task }], view).flatMap(({ content }) =>
    imagesIn(content),
  );
  if (sent.length < imagesOfMessage(task).filter((id) => view.images.part(id)).length)
    tellOnce(TOO_MANY_IMAGES);
}
