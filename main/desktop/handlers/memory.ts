import { existsSync } from 'node:fs';
import { TacitError } from '../../../shared/errors.ts';
import type { Memory, MemoryRef } from '../../../shared/memory.ts';
import { DEFAULT_WINDOW } from '../../../shared/settings.ts';
import type { Project } from '../../chat/project.ts';
import { earlierCalls } from '../../chat/saved/earlier-calls.ts';
import type { Engine } from '../../memory/types.ts';
import type { Desktop } from '../desktop.ts';
import { openOutside } from '../dialogs.ts';
import type { HandlersOf } from '../ipc.ts';
import { transferHandlers } from './transfer.ts';

function existing(engine: Engine, ref: MemoryRef): Memory {
  const memory = engine.get(ref);
  if (!memory) throw new TacitError('not-found', 'That memory no longer exists.');
  return memory;
}

const windowOf = (project: Project): number => project.models.chat()?.window ?? DEFAULT_WINDOW;

export function memoryHandlers(desktop: Desktop): HandlersOf<'memory'> {
  /** Hands the handler the project's engine, up to date with the disk. */
  function using<Payload extends { projectId: string }, Result>(
    handle: (engine: Engine, payload: Payload, project: Project) => Result | Promise<Result>,
  ): (payload: Payload) => Promise<Result> {
    return async (payload) => {
      const { project } = desktop.workspace.project(payload.projectId);
      const engine = await project.memory();
      await engine.refresh();
      return handle(engine, payload, project);
    };
  }

  return {
    ...transferHandlers(desktop),
    'memory.lookup': using((engine, { refs }) => refs.map((ref) => engine.get(ref) ?? null)),
    'memory.describe': using(({ review }, { changes }) => review.describe(changes)),
    'memory.overview': using(({ review }, _, project) => review.overview(windowOf(project))),
    'memory.rows': using(({ review }, query, project) => review.rows(query, windowOf(project))),
    'memory.history': using(({ review }, { ref }) => review.history(ref)),
    'memory.add': using(async ({ edits }, { content, type, scope }) => {
      const { change } = await edits.remember({ content, type, source: 'user' }, scope);
      return [change];
    }),
    'memory.edit': using(({ edits }, { ref, version, content, tags }) =>
      edits.update([ref], { content, tags }, version),
    ),
    'memory.mark': using(({ edits }, { refs, type, pinned }) =>
      edits.update(refs, { ...(type && { type }), ...(pinned !== undefined && { pinned }) }),
    ),
    'memory.guard': using(({ edits }, { ref, guard }) => edits.update([ref], { guard })),
    'memory.suggestGuard': using(
      async (engine, { ref }) => (await engine.guards.suggest(existing(engine, ref).content)) ?? null,
    ),
    'memory.tryGuard': using(({ guards }, { rule, call }) => guards.wouldStop(rule, call)),
    'memory.earlierCalls': using(({ guards }, { projectId, rule, exceptItemId }) =>
      earlierCalls(
        desktop.workspace.project(projectId).saved.dir,
        (call) => guards.wouldStop(rule, call),
        exceptItemId,
      ),
    ),
    'memory.move': using(({ edits }, { refs, scope }) => edits.move(refs, scope)),
    'memory.forget': using(({ edits }, { refs }) => edits.forget(refs)),
    'memory.reset': using(async ({ edits }, { projectId, everywhere }) => {
      if (!everywhere && desktop.sync.state.projects[projectId]) await desktop.sync.turnOff(projectId);
      return edits.forgetEverything('project', { everywhere });
    }),
    'memory.undo': using(({ edits }, { changes }) => edits.undo(changes)),
    'memory.restore': using(async ({ edits }, { scope, key }) => [await edits.restore(scope, key)]),
    'memory.decide': using(({ review }, { key, accept }) => review.decide(key, accept)),
    'memory.keep': using(({ review }, { seen }) => review.keep(seen)),
    'memory.open': using((engine, { ref }) => {
      const path = ref ? existing(engine, ref).file : engine.collections.project.dir;
      if (!existsSync(path))
        throw new TacitError('not-found', `${path} is made when the first memory is saved.`);
      return openOutside(path);
    }),
    'memory.previewShare': using((engine, { refs }) => engine.previewShare(refs)),
    'memory.share': using((engine, { refs, base }) => engine.share(refs, base)),
  };
}
