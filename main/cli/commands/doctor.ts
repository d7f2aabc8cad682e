import { findRelinks } from '../../memory/open.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { count, item, printResult, tell } from '../output.ts';
import { withProject } from '../project.ts';

export function doctor(call: Invocation, { fix = false }): Promise<number> {
  return withProject(call.folder, async (project) => {
    const problems = await project.examine({ fix });
    for (const { oldFolder, memories } of await findRelinks(call.folder)) {
      const amount = count(memories, 'memory', 'memories');
      tell(`This project had ${amount} at another path. To bring them here: tacit relink "${oldFolder}"`);
    }
    const lines = problems.map(({ file, reason, fixed }) =>
      item('-', `${file}: ${reason}${fixed ? ' (fixed)' : ''}`),
    );
    printResult(call, { problems }, () => lines.join('\n') || 'Nothing is wrong with the memory files.');
    return problems.every(({ fixed }) => fixed) ? EXIT.success : EXIT.failure;
  });
}
