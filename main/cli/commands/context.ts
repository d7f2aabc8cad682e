import { DEFAULT_WINDOW } from '../../../shared/settings.ts';
import { optionalText } from '../input.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { print } from '../output.ts';
import { withProject } from '../project.ts';

export async function context(
  call: Invocation,
  words: string[],
  flags: { window?: number },
): Promise<number> {
  const message = await optionalText(words);
  print(
    await withProject(call.folder, (project) => project.preview(message, flags.window ?? DEFAULT_WINDOW)),
  );
  return EXIT.success;
}
