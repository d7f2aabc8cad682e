import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { memoriesRoot } from '../../memory/project/location.ts';
import { relink } from '../../memory/project/relink.ts';
import { systemClock } from '../../platform/clock.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { count, printResult } from '../output.ts';
import { requireFolder } from '../project.ts';

export async function relinkProject(call: Invocation, oldFolder: string): Promise<number> {
  requireFolder(call.folder);
  const root = memoriesRoot(process.env, homedir());
  const result = await relink({
    oldFolder: resolve(oldFolder),
    folder: call.folder,
    root,
    clock: systemClock,
  });
  printResult(
    call,
    result,
    () => `Moved ${count(result.moved, 'memory', 'memories')} from ${result.from} to ${result.to}`,
  );
  return EXIT.success;
}
