import { memoryDirOf } from '../../memory/open.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { print } from '../output.ts';

export async function path({ folder }: Invocation): Promise<number> {
  print(await memoryDirOf(folder));
  return EXIT.success;
}
