import { randomBytes } from 'node:crypto';
import type { CallDelta } from './chunk.ts';
import type { ToolCall } from './types.ts';

/** Puts streamed fragments together. Servers leave out `index` and `id`, repeat them, or change them midway. */
export function assembleCalls(deltas: readonly CallDelta[]): ToolCall[] {
  const calls: ToolCall[] = [];
  const atIndex = new Map<number, ToolCall>();
  for (const delta of deltas) {
    let call = delta.index === undefined ? calls.at(-1) : atIndex.get(delta.index);
    if (!call || opensAnother(delta, call)) {
      call = { id: '', name: '', arguments: '' };
      calls.push(call);
      if (delta.index !== undefined) atIndex.set(delta.index, call);
    }
    call.id ||= delta.id ?? '';
    call.name ||= delta.function?.name ?? '';
    call.arguments += delta.function?.arguments ?? '';
  }
  return withDistinctIds(calls.filter((call) => call.name));
}

function opensAnother(delta: CallDelta, current: ToolCall): boolean {
  if (!delta.function?.name || !current.name) return false;
  return delta.id ? delta.id !== current.id : isJsonObject(current.arguments);
}

function withDistinctIds(calls: ToolCall[]): ToolCall[] {
  return calls.map((call, position) => {
    const usable = call.id && calls.findIndex((other) => other.id === call.id) === position;
    // Nine letters and digits is the one form that every server accepts.
    return usable ? call : { ...call, id: randomBytes(5).toString('hex').slice(1) };
  });
}

export function isJsonObject(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null && !Array.isArray(value);
  } catch {
    return false;
  }
}
