import { homedir } from 'node:os';
import { AGENT_NAMES } from '../../../shared/other-agents.ts';
import { findRelinks, memoriesRoot } from '../../memory/open.ts';
import { agentStatuses } from '../../other-agents/connect/status.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { count, item, printResult, tell } from '../output.ts';
import { withProject } from '../project.ts';

export function doctor(call: Invocation, { fix = false }): Promise<number> {
  return withProject(call.folder, async (project) => {
    const statuses = await agentStatuses(memoriesRoot(process.env, homedir()));
    const agents = statuses.filter(({ connected }) => connected);
    const problems = [
      ...(await project.examine({ fix })),
      ...statuses.flatMap((status) => status.problems).map((problem) => ({ ...problem, fixed: false })),
    ];
    for (const { oldFolder, memories } of await findRelinks(call.folder)) {
      const amount = count(memories, 'memory', 'memories');
      tell(`This project had ${amount} at another path. To bring them here: tacit relink "${oldFolder}"`);
    }
    const lines = problems.map(({ file, reason, fixed }) =>
      item('-', `${file}: ${reason}${fixed ? ' (fixed)' : ''}`),
    );
    const connections = agents.map(({ agent, lastHeardAt, nextStep, saving }) => {
      const heard = lastHeardAt
        ? `was last heard from ${new Date(lastHeardAt).toLocaleString()}.`
        : `has not been heard from. ${nextStep}`;
      return `${AGENT_NAMES[agent]} is connected, and ${heard} ${saving}`;
    });
    printResult(call, { problems, ...(agents.length > 0 && { agents }) }, () =>
      [lines.join('\n') || 'Nothing is wrong with the memory files.', ...connections].join('\n'),
    );
    return problems.every(({ fixed }) => fixed) ? EXIT.success : EXIT.failure;
  });
}
