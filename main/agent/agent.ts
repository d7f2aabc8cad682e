import { setMaxListeners } from 'node:events';
import type { ToolItem } from '../../shared/chat.ts';
import { messageOf } from '../../shared/errors.ts';
import { ModelError } from '../model/errors.ts';
import type { StepReply } from '../model/types.ts';
import { resultCap, tokensOf } from './budget.ts';
import { compact } from './compaction.ts';
import { entriesOf, historyOf } from './history.ts';
import { watchForLoop } from './loop.ts';
import { prepare, type Turn, takeStep } from './step.ts';
import { runToolCall } from './tool-call.ts';
import type { Workbench } from './tools/tool.ts';
import type { Agent, AgentHost, TurnEnd } from './types.ts';

export function createAgent(host: AgentHost): Agent {
  const workbench: Workbench = { seen: new Map() };

  return {
    async runTurn(model, stop) {
      // Also fired when the turn is over, which ends what its commands left in the background.
      const turn = new AbortController();
      const end = (): void => turn.abort();
      setMaxListeners(0, turn.signal);
      stop.addEventListener('abort', end);
      try {
        stop.throwIfAborted();
        return await runSteps({ host, model, signal: turn.signal, window: model.window }, workbench);
      } catch (error) {
        if (stop.aborted) return 'stopped';
        const mendable = error instanceof ModelError && (error.kind === 'setup' || error.kind === 'overflow');
        host.transcript.addNotice('error', messageOf(error), mendable ? ['retry', 'open-models'] : ['retry']);
        return 'failed';
      } finally {
        stop.removeEventListener('abort', end);
        end();
      }
    },

    async compact(model, signal, focus) {
      try {
        const { view } = await prepare({ host, model, signal, window: model.window });
        if (await compact(host.transcript, { keep: 'nothing', view, model, signal, focus })) {
          const used = view.budget.fixed + tokensOf(historyOf(host.transcript.items(), view));
          host.onContext({ used, window: model.window });
        } else {
          host.transcript.addNotice('info', 'There is nothing new to summarise.');
        }
        return 'completed';
      } catch (error) {
        if (signal.aborted) return 'stopped';
        host.transcript.addNotice('error', `Could not summarise the chat: ${messageOf(error)}`);
        return 'failed';
      }
    },
  };
}

async function runSteps(turn: Turn, workbench: Workbench): Promise<TurnEnd> {
  const { host, signal } = turn;
  if (entriesOf(host.transcript.items()).length === 0) return 'completed';

  const reasonToEnd = watchForLoop();
  for (;;) {
    await host.steer?.(turn.model, signal);
    const { reply, view } = await takeStep(turn);
    if (reply.calls.length === 0) return conclude(reply, turn);
    const cap = resultCap(view.budget, reply.calls.length);
    const done: ToolItem[] = [];
    // One at a time and in order, since a later call may rest on an earlier one.
    for (const call of reply.calls) {
      done.push(await runToolCall(call, turn, { workbench, cap, withMemory: view.memory !== undefined }));
      signal.throwIfAborted();
    }
    const reason = reasonToEnd(done);
    if (reason) {
      host.transcript.addNotice('error', reason, ['retry']);
      return 'failed';
    }
  }
}

function conclude({ text, truncated }: StepReply, { host, model }: Turn): TurnEnd {
  if (!text.trim()) {
    const what = truncated ? 'reached its output limit before it had an answer' : 'sent an empty reply';
    throw new ModelError('setup', `${model.name} ${what}. Retry, or choose another model.`);
  }
  if (truncated)
    host.transcript.addNotice('info', "The reply was cut off at the model's output limit. Ask it to go on.");
  return 'completed';
}
