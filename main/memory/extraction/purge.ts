import { MEMORY_SCOPES, type Memory } from '../../../shared/memory.ts';
import { bringsBack, markOf, scrub } from '../forget/keep-out.ts';
import { JOB_LIFETIME_MS } from './job.ts';
import { newKey } from './records.ts';
import type { Workspace } from './workspace.ts';

/** Removes the marks that have outlived every turn that they could bar. */
export async function expireMarks({ marks, clock }: Workspace): Promise<void> {
  for (const scope of MEMORY_SCOPES) {
    for (const [key, { at }] of await marks[scope].all()) {
      if (clock().getTime() - Date.parse(at) > JOB_LIFETIME_MS) await marks[scope].remove(key);
    }
  }
}

export async function purge(workspace: Workspace, memories: readonly Memory[]): Promise<void> {
  const { jobs, proposals, clock, onProposalsChange } = workspace;
  for (const scope of MEMORY_SCOPES) {
    const own = memories.filter((memory) => memory.scope === scope);
    if (own.length === 0) continue;
    const mark = markOf(own, clock());
    await workspace.marks[scope].write(newKey(clock()), mark);

    for (const key of await jobs.keys()) {
      const job = await jobs.read(key);
      await (job ? jobs.write(key, scrub(job, [mark])) : jobs.remove(key));
    }
    const ids = new Set(scope === 'project' ? own.map(({ id }) => id) : []);
    for (const key of await proposals.keys()) {
      const proposal = await proposals.read(key);
      if (proposal && !ids.has(proposal.target?.id ?? '') && !bringsBack(proposal, [mark])) continue;
      await proposals.remove(key);
      onProposalsChange();
    }
  }
  await expireMarks(workspace);
}
