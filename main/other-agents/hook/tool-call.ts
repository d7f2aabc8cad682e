import { STOPPED_BY_GUARD } from '../../../shared/guard.ts';
import { glanceAtGuards } from '../../memory/glance.ts';
import { guardedCallsOf } from './guarded-calls.ts';
import type { HookHandler } from './types.ts';

/** Runs before each command and edit, so it must load little. It never answers `allow`, which would skip the user's approval. */
export const onToolCall: HookHandler = async ({ root, folder, text, input }, answer) => {
  const calls = guardedCallsOf(text('tool_name'), Object(input.tool_input), folder);
  const glance = calls.length > 0 && (await glanceAtGuards(folder, root, calls));
  if (!glance || glance.isClear) return;

  const project = await (await import('../../memory/open.ts')).openProject(folder, { root });
  try {
    const guards = await project.guards();
    // V8 would spend half a second optimising the shell's grammar, for one line.
    (await import('node:v8')).setFlagsFromString('--liftoff-only');
    const stopping = await guards.stopping(calls);
    if (stopping.length > 0) answer.denial = `${STOPPED_BY_GUARD}\n${guards.reasonsOf(stopping)}`;
    await guards.noteCaught(stopping);
    await glance.keep(project);
  } finally {
    await project.close();
  }
};
