import { TacitError } from '../../../shared/errors.ts';
import { MEMORY_SCOPES } from '../../../shared/memory.ts';
import { DEFAULT_WINDOW } from '../../../shared/settings.ts';
import { type MissingAnswer, WHAT_IS_UPLOADED } from '../../../shared/sync.ts';
import { memoryDirOf, openSync } from '../../memory/open.ts';
import type { SyncReport } from '../../memory/sync/types.ts';
import type { Review } from '../../memory/types.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { count, item, printResult, tell } from '../output.ts';
import { requireFolder } from '../project.ts';
import { withLearning } from '../project-learning.ts';

export async function setUpSync(
  call: Invocation,
  url: string,
  { personal, pair }: { personal?: boolean; pair?: string },
): Promise<number> {
  requireFolder(call.folder);
  const sync = await openSync();
  await sync.chooseRemote(url);
  await sync.turnOn(call.folder, pair);
  if (personal) await sync.turnOnPersonal();
  tell(`Sync is on for this project${personal ? ' and for personal memory' : ''}. ${WHAT_IS_UPLOADED}`);
  return syncNow(call, {});
}

export async function syncNow(
  call: Invocation,
  { missing, keepBoth }: { missing?: MissingAnswer; keepBoth?: string },
): Promise<number> {
  const sync = await openSync();
  if (!(await sync.status(await memoryDirOf(call.folder))))
    throw new TacitError(
      'not-found',
      'Sync is off for this project. Turn it on with: tacit sync setup <git url>',
    );
  const reports = await withLearning(call.folder, async ({ ownRules }, project) => {
    const { memory, engine } = await project.startLibrary('user');
    const targets = MEMORY_SCOPES.map((scope) => ({
      engine,
      scope,
      missing,
      rules: scope === 'project' ? ownRules : undefined,
    }));
    return keepConflict(engine.review, keepBoth)
      .then(() => sync.run(targets))
      .finally(memory.close);
  });
  const results = reports.map(({ conflicts, ...rest }) => ({
    ...rest,
    conflicts: conflicts.map((pair) => pair.map(({ id, content }) => ({ id, content }))),
  }));
  printResult(call, results, () => reports.map(formatReport).join('\n'));
  return reports.some((report) => report.missing > 0) ? EXIT.failure : EXIT.success;
}

async function keepConflict(review: Review, id: string | undefined): Promise<void> {
  if (!id) return;
  const pair = (await review.overview(DEFAULT_WINDOW)).conflicts.find((two) =>
    two.some((one) => one.id === id),
  );
  if (!pair) throw new TacitError('not-found', `No conflict holds "${id}". To list them: tacit sync`);
  await review.keep(pair);
}

export async function turnSyncOff(call: Invocation, { personal = false }): Promise<number> {
  const sync = await openSync();
  if (!personal) await sync.turnOff(await memoryDirOf(call.folder));
  // The command syncs personal memory only along with a project.
  if (personal || (await sync.projects()).length === 0) await sync.turnOff(sync.personalDir);
  const goesOn = (await sync.status(sync.personalDir)) !== undefined;
  const what = personal ? 'personal memory' : 'this project';
  const rest = goesOn
    ? ' Personal memory goes on syncing with your other projects; --personal stops that.'
    : '';
  printResult(
    call,
    { personal: goesOn },
    () => `Sync is off for ${what}. What was uploaded stays on the remote.${rest}`,
  );
  return EXIT.success;
}

function formatReport({ scope, remote, sent, received, conflicts, missing, warnings }: SyncReport): string {
  const counts =
    sent + received === 0 ? 'nothing new' : `${count(sent, 'change')} sent, ${received} received`;
  const lines = [
    `Synced ${scope === 'project' ? 'this project' : 'personal memory'} with ${remote}: ${counts}.`,
    ...warnings,
  ];
  for (const pair of conflicts) {
    lines.push(
      'Two machines changed one memory, so both texts are kept. Forget one, or run tacit sync --keep-both <id>:',
    );
    lines.push(...pair.map(({ id, content }) => item('-', `${content}\n${id}`)));
  }
  if (missing > 0) {
    lines.push(
      `${count(missing, 'memory', 'memories')} went from this machine all at once. The others keep everything until you choose:`,
      '  tacit sync --missing restore   brings it back here',
      '  tacit sync --missing remove    takes it from every machine',
    );
  }
  return lines.join('\n');
}
