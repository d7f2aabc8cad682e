import { TacitError } from '../../../shared/errors.ts';
import { describeGuard, type Guard, type GuardRule, ruleOf } from '../../../shared/guard.ts';
import type { Memory, MemoryRow } from '../../../shared/memory.ts';
import { DEFAULT_WINDOW } from '../../../shared/settings.ts';
import type { Engine } from '../../memory/types.ts';
import { type GuardFlags, ruleIn } from '../guard-flags.ts';
import { EXIT, type Invocation, UsageError } from '../invocation.ts';
import { idOf, item, printResult, tell } from '../output.ts';
import { withMemory } from '../project.ts';

const ACTIONS = ['set', 'on', 'off', 'remove', 'try'];

export function guards(
  call: Invocation,
  [action, ...words]: string[],
  flags: GuardFlags & { file?: string },
): Promise<number> {
  const [subject, rule] = [words.join(' '), ruleIn(flags)];
  if (action !== undefined && !ACTIONS.includes(action))
    throw new UsageError(`"${action}" is not one of ${ACTIONS.join(', ')}.`);
  if (action && !subject && !(action === 'try' && flags.file))
    throw new UsageError(
      action === 'try'
        ? 'Give a command line to try, in quotes.'
        : "Give a memory's id. tacit list shows them.",
    );
  if ((action === 'set') !== (rule !== undefined))
    throw new UsageError(
      'Set a guard with: tacit guards set <id>, and --guard-command, --guard-text or --guard-files.',
    );

  return withMemory(call.folder, async (_, engine) => {
    let shown: Memory[] | undefined;
    if (action === 'try') {
      shown = await engine.guards.stopping([
        flags.file ? { path: flags.file, added: [subject] } : { command: subject },
      ]);
      if (!call.json) tell(shown.length > 0 ? 'It would be stopped by:' : 'No guard stops that.');
    } else if (action) shown = await change(engine, subject, action, rule);

    const { rows } = await engine.review.rows(
      { query: '', sort: 'oldest', offset: 0, limit: Infinity },
      DEFAULT_WINDOW,
    );
    const listed = rows.filter(
      (row) =>
        shown?.some(({ file, id }) => file === row.file && id === row.id) ?? (row.guard || row.guardFault),
    );
    if (!shown && listed.length === 0 && !call.json)
      tell('No guards yet. Set one with: tacit remember "Use uv, never pip" --guard-command "pip install"');
    const result = listed.map(({ id, scope, content, guard, guardFault, counts }) => ({
      id,
      scope,
      content,
      guard,
      guardFault,
      counts,
    }));
    printResult(call, result, () => listed.map(entryOf).join('\n'));
    return EXIT.success;
  });
}

async function change(
  engine: Engine,
  id: string,
  action: string,
  rule: GuardRule | undefined,
): Promise<Memory[]> {
  const { byId } = await engine.findToForget(id);
  const memory = byId && engine.collections[byId.scope].get(byId.id);
  if (!memory) throw new TacitError('not-found', `There is no memory "${id}". tacit list shows the ids.`);
  const current = rule ?? memory.guard;
  if (!current)
    throw new TacitError(
      'not-found',
      memory.guardFault ?? `"${id}" has no guard. Give it one with tacit guards set.`,
    );
  const guard: Guard = { ...ruleOf(current), ...(action === 'off' && { off: true }) };
  const changes = await engine.edits.update(
    [memory],
    { guard: action === 'remove' ? null : guard },
    memory.version,
  );
  return changes.flatMap(({ ref }) => (ref && engine.get(ref)) ?? []);
}

function entryOf(row: MemoryRow): string {
  const { content, guard, guardFault, counts } = row;
  const unguarded = guardFault ? `Damaged, so it stops nothing. ${guardFault}` : 'No guard';
  const details = `${idOf(row)} · given ${counts.given} · caught ${counts.caught} · said again ${counts.repeated}`;
  return item('-', `${content}\n${guard ? describeGuard(guard) : unguarded}\n(${details})`);
}
