import { createHash } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Complete } from '../../main/memory/extraction/types.ts';
import { connectModel } from '../../main/model/client.ts';
import type { Connection } from '../../main/model/types.ts';
import { parseJson } from '../../main/platform/json.ts';

const recordSchema = z.object({ reply: z.string(), tokens: z.number().optional() });

/** Keeps each raw reply in a file, so that a slow run can be resumed, and changed checks scored without the model. */
export function recordedModel(
  connection: Connection,
  folder: string,
  log: (line: string) => void,
): { complete: Complete; tokensEach(): number | string } {
  const spent: number[] = [];
  let tokens: number | undefined;
  const model = connectModel(connection, {
    onUsage(_purpose, usage) {
      tokens = usage ? usage.input + usage.output : undefined;
    },
  });
  return {
    async complete(prompt, { signal }) {
      // Without the date, so that a run can go on the next day.
      const asked = `${connection.model}\n${prompt.replace(/^Today is .*/m, '')}`;
      const file = join(folder, `${createHash('sha256').update(asked).digest('hex')}.json`);
      let record = recordSchema.safeParse(parseJson(await readFile(file, 'utf8').catch(() => ''))).data;
      if (!record) {
        const reply = await model.complete(prompt, { signal, purpose: 'memory', json: true });
        record = { reply, tokens };
        await mkdir(folder, { recursive: true });
        await writeFile(file, JSON.stringify(record));
      }
      if (record.tokens !== undefined) spent.push(record.tokens);
      log(record.reply);
      return record.reply;
    },
    tokensEach: () =>
      spent.length > 0 ? Math.round(spent.reduce((sum, one) => sum + one) / spent.length) : 'not reported',
  };
}
