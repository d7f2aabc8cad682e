// The window's start against an empty Electron window, and its long tasks under load.
import { withLongChat, withManyMemories } from './window/long-tasks.ts';
import { measureStart } from './window/start.ts';

const START_TARGET = 2;

const describe = (tasks: number[]): string =>
  tasks.length === 0 ? 'none' : `${tasks.length}, the longest ${Math.max(...tasks).toFixed(0)} ms`;

const { tacit, empty } = await measureStart();
const memories = await withManyMemories(10_000);
const chat = await withLongChat(1_000);

console.log(`| What | Target | Measured |
|---|---|---|
| Start to a usable composer | At most ${START_TARGET} times an empty window | ${(tacit / empty).toFixed(2)} times (${tacit.toFixed(0)} ms against ${empty.toFixed(0)} ms) |
| Tasks over 50 ms, scrolling and searching 10,000 memories | None | ${describe(memories)} |
| Tasks over 50 ms, scrolling and typing in a chat of 1,000 messages while a reply streams | None | ${describe(chat)} |`);
if (tacit / empty > START_TARGET || memories.length + chat.length > 0) process.exitCode = 1;
