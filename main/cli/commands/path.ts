import { homedir } from 'node:os';
import { locateProject, memoriesRoot } from '../../memory/project/location.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { print } from '../output.ts';

export async function path({ folder }: Invocation): Promise<number> {
  const { memoryDir } = await locateProject(folder, memoriesRoot(process.env, homedir()));
  print(memoryDir);
  return EXIT.success;
}
