import { relink } from '../../memory/open.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { count, printResult } from '../output.ts';
import { requireFolder } from '../project.ts';

export async function relinkProject(call: Invocation, oldFolder: string): Promise<number> {
  requireFolder(call.folder);
  const result = await relink(oldFolder, call.folder);
  printResult(
    call,
    result,
    () => `Moved ${count(result.moved, 'memory', 'memories')} from ${result.from} to ${result.to}`,
  );
  return EXIT.success;
}
