import { openProject } from '../../memory/open.ts';
import { expireSessions, openSession } from './session.ts';
import type { HookHandler } from './types.ts';

/** The block takes a tenth of a window, which keeps it under Codex's 2,500 tokens and Claude Code's 10,000 characters. */
const WINDOW = 24_000;

export const onSessionStart: HookHandler = async (call, answer) => {
  const session = await openSession(call);
  // A resumed session still has what it was given. Compaction and clearing take that away.
  if (session.isNew || call.text('source') !== 'resume') {
    Object.assign(session.file, { given: [], lookedAt: new Date().toISOString() });
    const project = await openProject(call.folder, { root: call.root });
    const { text, memories } = await (await project.forSession(WINDOW)).standing().finally(project.close);
    answer.context.push(text);
    session.give(memories);
  }
  await session.save();
  await expireSessions(call.root);
};
