// One tool call, from the model's arguments through approval to its result.

import type { ToolItem } from '../../shared/chat.ts';
import { messageOf, TacitError } from '../../shared/errors.ts';
import { STOPPED_BY_GUARD } from '../../shared/guard.ts';
import { isJsonObject } from '../model/tool-calls.ts';
import type { ToolCall } from '../model/types.ts';
import { shorten } from './clip.ts';
import { toolsOf } from './mcp/tools.ts';
import { instructionsForCall } from './path-instructions.ts';
import { ruleWithGuards } from './permissions/guarding.ts';
import { chosenPrefixes } from './permissions/prefixes.ts';
import { type Action, Denial, onlyReads, prefixAllowance, ruleOn } from './permissions/ruling.ts';
import type { Turn } from './step.ts';
import { toolsFor } from './tools/index.ts';
import type { ToolContext } from './tools/tool.ts';
import type { ChangingCall } from './types.ts';
import { unlessStopped } from './unless-stopped.ts';

interface CallSetting extends Pick<ToolContext, 'workbench' | 'cap'> {
  /** Whether the step that made the call was offered the memory tools. */
  withMemory: boolean;
}

/** Every outcome, a failure too, ends as a tool item whose output the model can read. */
export async function runToolCall(
  call: ToolCall,
  { host, model, signal }: Turn,
  { workbench, cap, withMemory }: CallSetting,
): Promise<ToolItem> {
  const args = call.arguments.trim() || '{}';
  let item: ToolItem = {
    ...host.transcript.stamp(),
    kind: 'tool',
    callId: call.id,
    name: call.name,
    arguments: isJsonObject(args) ? args : '{}',
    subject: '',
    status: 'running',
    output: '',
  };
  const update = (change: Partial<ToolItem>): void => {
    const { approval, ...rest } = item;
    item = { ...rest, ...change };
    host.transcript.put(item);
  };

  let afterChange: ((succeeded: boolean) => Promise<void>) | undefined;
  async function permit(action: Action): Promise<void> {
    await obtainApproval(action);
    const change = changeBy(action, item.subject);
    if (change) afterChange ??= await host.beforeChange?.(change);
  }

  async function obtainApproval(action: Action): Promise<void> {
    const mode = host.mode();
    const { ruling, guard } = await ruleWithGuards(item, ruleOn(action, mode, host.allowances), host);
    if (guard) item = { ...item, guard };
    if (ruling.verdict === 'deny') throw new Denial(ruling.reason);
    if (ruling.verdict === 'allow') return;

    signal.throwIfAborted();
    update({ status: 'waiting', approval: ruling.request });
    const answer = await unlessStopped(host.approve(item, signal), signal);
    if (mode !== 'read-only' && host.mode() === 'read-only')
      throw new Denial('The user switched this chat to read-only, so it was not done.');
    if (!answer && guard) throw new Denial(STOPPED_BY_GUARD);
    if (!answer) throw new Denial('This needs approval, and there is nobody to ask. It was not done.');
    if (answer.choice === 'deny') {
      const reason = answer.reason?.trim() || undefined;
      if (reason) item = { ...item, denialReason: reason };
      if (!ruling.request.warning)
        host.onActivity({ kind: 'denied', tool: call.name, subject: item.subject, reason });
      throw new Denial(
        `The user denied this. ${reason ? `Their reason: ${reason}` : 'Do not try it another way.'}`,
      );
    }
    if (answer.choice === 'always') {
      const prefixes = chosenPrefixes(ruling.request, answer).map(prefixAllowance);
      for (const { key, text } of ruling.allowance ? [ruling.allowance] : prefixes)
        host.allowances.add(key, text);
    }
    update({ status: 'running' });
  }

  try {
    const served = host.mcp ? toolsOf(host.mcp).map(({ tool }) => tool) : [];
    const tool = [...toolsFor({ memory: true, chats: true }), ...served].find(
      ({ spec }) => spec.name === call.name,
    );
    if (!tool) {
      const names = [...toolsFor({ memory: withMemory }), ...served].map(({ spec }) => spec.name);
      throw new TacitError(
        'not-found',
        `There is no tool called ${call.name}. The tools are: ${names.join(', ')}.`,
      );
    }
    if (!isJsonObject(args)) {
      throw new TacitError('invalid-argument', 'The arguments were not a JSON object. Send the call again.');
    }
    const { subject, run } = tool.prepare(JSON.parse(args));
    update({ subject });
    const context: ToolContext = {
      ...host,
      workbench,
      signal,
      cap,
      // Asked again, since the user may have paused memory while the model was writing the call.
      memory: async () => (withMemory ? (await host.setup(model.window)).memory : undefined),
      permit,
      show: update,
    };
    const { status = 'done', ...result } = await run(context);
    const instructions = await instructionsForCall(item, context);
    update({ ...result, status, ...(instructions && { instructions }) });
  } catch (error) {
    if (signal.aborted) update({ status: 'stopped', output: 'Stopped by the user before it was done.' });
    else
      update({
        status: error instanceof Denial ? 'denied' : 'failed',
        output: shorten(messageOf(error), cap),
      });
  }
  await afterChange?.(item.status === 'done');
  const memories = await host.memoriesFor?.(item, model.window);
  if (memories?.length) update({ memories });
  return item;
}

/** Undefined for an action that changes no file, so that a turn that only reads takes no snapshot. */
function changeBy(action: Action, subject: string): ChangingCall | undefined {
  if (onlyReads(action)) return undefined;
  // Its arguments name files as a command's words do.
  if (action.kind === 'mcp') return { command: subject };
  if (action.kind === 'command') return { command: action.command };
  return action.kind === 'edit' ? { path: action.place.shown } : undefined;
}
