import { EXIT, type Invocation } from '../invocation.ts';
import { formatMemories, printResult, tell } from '../output.ts';
import { withProject } from '../project.ts';

const PROBLEMS_NAMED = 5;

export function list(call: Invocation): Promise<number> {
  return withProject(call.folder, async (project) => {
    const { memories, problems } = await project.list();
    for (const { file, reason } of problems.slice(0, PROBLEMS_NAMED)) tell(`${file}: ${reason}`);
    if (problems.length > PROBLEMS_NAMED) tell('More files were skipped; tacit doctor names them all.');
    if (memories.length === 0 && !call.json) tell('No memories yet. Save one with: tacit remember "…"');
    printResult(call, memories, () => formatMemories(memories));
    return EXIT.success;
  });
}
