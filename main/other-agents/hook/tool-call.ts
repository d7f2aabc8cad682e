import { STOPPED_BY_GUARD } from '../../../shared/guard.ts';
import { openProject } from '../../memory/open.ts';
import { guardedCallsOf } from './guarded-calls.ts';
import type { HookHandler } from './types.ts';

/** Runs before each command and edit, so it must load little. It never answers `allow`, which would skip the user's approval. */
export const onToolCall: HookHandler = async ({ root, folder, text, input }, answer) => {
  const calls = guardedCallsOf(text('tool_name'), Object(input.tool_input), folder);
  if (calls.length === 0) return;
  const project = await openProject(folder, { root });
  try {
    const guards = await project.guards();
    const stopping = await guards.stopping(calls);
    if (stopping.length === 0) return;
    answer.denial = `${STOPPED_BY_GUARD}\n${guards.reasonsOf(stopping)}`;
    await guards.noteCaught(stopping);
  } finally {
    await project.close();
  }
};
