// Catching up, for the window. It goes on while the user looks at another page.
import { messageOf, TacitError } from '../../shared/errors.ts';
import type { CatchUpOffer, CatchUpRun } from '../../shared/other-agents.ts';
import { readInstructions } from '../agent/instructions.ts';
import type { Project } from '../chat/project.ts';
import { catchUp, offerCatchUp } from '../other-agents/catch-up/catch-up.ts';
import type { Desktop } from './desktop.ts';
import type { HandlersOf } from './ipc.ts';

/** Every empty chat asks for the offer. It is kept this many times as long as it took to count. */
const OFFER_KEPT_TIMES = 50;

const providerOf = ({ models }: Project): string | undefined => models.extractorFor(models.chat());

export function catchUpHandlers(desktop: Desktop): HandlersOf<'catchUp'> {
  const { workspace, settings, outbox } = desktop;
  const offers = new Map<string, { offer: Promise<CatchUpOffer>; until: number }>();
  const runs = new Map<string, { run: CatchUpRun; stop: AbortController }>();
  settings.onChange(({ memory }) => {
    for (const { stop } of memory ? [] : runs.values()) stop.abort();
  });

  async function offerFor(projectId: string, { folder }: Project): Promise<CatchUpOffer> {
    const known = offers.get(projectId);
    if (known && known.until > Date.now()) return known.offer;
    const startedAt = Date.now();
    const entry = { offer: offerCatchUp(folder, desktop), until: Infinity };
    offers.set(projectId, entry);
    return entry.offer.finally(() => {
      entry.until = Date.now() + (Date.now() - startedAt) * OFFER_KEPT_TIMES;
    });
  }

  return {
    async 'catchUp.offer'({ projectId }) {
      const { project } = workspace.project(projectId);
      return { ...(await offerFor(projectId, project)), provider: providerOf(project) };
    },
    'catchUp.run': ({ projectId }) => runs.get(projectId)?.run ?? null,
    'catchUp.stop': ({ projectId }) => runs.get(projectId)?.stop.abort(),
    'catchUp.start'({ projectId, provider, total }) {
      const { project } = workspace.project(projectId);
      if (runs.get(projectId)?.run.running) return;
      if (provider !== providerOf(project))
        throw new TacitError(
          'conflict',
          'The model for saving has changed, so nothing was sent. Look at the offer again.',
        );
      settings.change({ memory: true });
      const run: CatchUpRun = { running: true, read: 0, total, proposals: 0 };
      const stop = new AbortController();
      runs.set(projectId, { run, stop });
      const onProgress = (read: number, proposals: number): void => {
        Object.assign(run, { read, proposals });
        outbox.projectChanged('memory-changed', projectId);
        if (!workspace.projects().some(({ saved }) => saved.id === projectId)) stop.abort();
      };
      const model = provider ? project.models.completer(provider) : undefined;
      const host = {
        instructions: () => readInstructions(project.instructionSources()),
        timeoutMs: () => settings.current.extractionTimeoutSeconds * 1_000,
      };
      void catchUp(project.folder, desktop, { model, signal: stop.signal, onProgress }, host)
        .catch(messageOf)
        .then((failure) => {
          offers.delete(projectId);
          Object.assign(run, { running: false, failure });
          outbox.projectChanged('memory-changed', projectId);
        });
    },
  };
}
