import { listOf } from '../../memory/library/copy.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { formatMemories, printResult, tell } from '../output.ts';
import { withStores } from '../project.ts';

const PROBLEMS_NAMED = 5;

export function list(call: Invocation): Promise<number> {
  return withStores(call.folder, async ({ collections: { project, personal } }) => {
    const memories = listOf([...project.all(), ...personal.all()]);
    const problems = [...project.problems(), ...personal.problems()];
    for (const { file, reason } of problems.slice(0, PROBLEMS_NAMED)) tell(`${file}: ${reason}`);
    if (problems.length > PROBLEMS_NAMED) tell('More files were skipped; tacit doctor names them all.');
    if (memories.length === 0 && !call.json) tell('No memories yet. Save one with: tacit remember "…"');
    printResult(call, memories, () => formatMemories(memories));
    return EXIT.success;
  });
}
