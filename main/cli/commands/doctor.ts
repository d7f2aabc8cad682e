import { findRelinks } from '../../memory/project/relink.ts';
import { examine } from '../../memory/store/doctor.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { count, item, printResult, tell } from '../output.ts';
import { withStores } from '../project.ts';

export function doctor(call: Invocation, { fix = false }): Promise<number> {
  return withStores(call.folder, async ({ collections, root }) => {
    const reports = [
      await examine(collections.project, { fix }),
      await examine(collections.personal, { fix }),
    ];
    const problems = reports.flatMap((report) => report.problems);
    for (const { oldFolder, memories } of await findRelinks(call.folder, root)) {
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
