import { describeGuard } from '../../shared/guard.ts';
import type { MemoryRef } from '../../shared/memory.ts';
import type { Memory } from '../memory/library/types.ts';
import { localDay } from '../platform/clock.ts';
import { forTerminal } from '../platform/text.ts';
import type { Invocation } from './invocation.ts';

/** JSON leaves C1 controls and bidirectional marks as they are. Escaped, they mean the same and do nothing. */
const ACTIVE_IN_TERMINALS = /[\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Results go to standard output. */
export function print(text: string): void {
  if (text !== '') process.stdout.write(`${forTerminal(text)}\n`);
}

/** Messages go to standard error. */
export function tell(message: string): void {
  process.stderr.write(`${forTerminal(message)}\n`);
}

export function printResult({ json }: Invocation, result: unknown, asText: () => string): void {
  if (json)
    process.stdout.write(`${JSON.stringify(result, null, 2).replace(ACTIVE_IN_TERMINALS, escaped)}\n`);
  else print(asText());
}

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A text of any number of lines under a marker, so that no line of it can pass for another item. */
export function item(marker: string, text: string): string {
  return `${marker} ${text.trim().replace(/\r?\n/g, `\n${' '.repeat(marker.length + 1)}`)}`;
}

export function formatMemories(memories: readonly Memory[]): string {
  return memories.map(formatMemory).join('\n');
}

/** As the commands take it. */
export function idOf({ scope, id }: MemoryRef): string {
  return scope === 'personal' ? `personal:${id}` : id;
}

function formatMemory(memory: Memory): string {
  const { type, content, tags, pinned, updatedAt, guard } = memory;
  const marks = [...(pinned ? ['pinned'] : []), ...tags.map((tag) => `#${tag}`)];
  const details = [idOf(memory), type, localDay(new Date(updatedAt)), ...marks].join(' · ');
  return item('-', `${content.trim()}\n${guard ? `Guard: ${describeGuard(guard)}\n` : ''}(${details})`);
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? one : many}`;
}
