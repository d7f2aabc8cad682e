import * as z from 'zod';
import { readTextOrImage, withUnixLines } from '../text-file.ts';
import { hashOf, placeToRead } from './access.ts';
import { numbered, pageOf } from './lines.ts';
import { missingPath } from './missing-path.ts';
import { defineTool } from './tool.ts';

export const readFileTool = defineTool({
  name: 'read_file',
  description:
    'Read an image, or a text file with line numbers. offset is the first line; limit is a number of lines.',
  schema: z.object({
    path: z.string().min(1),
    offset: z.coerce.number().int().min(0).optional(),
    limit: z.coerce.number().int().min(0).optional(),
  }),
  subject: ({ path }) => path,
  async run({ path, offset, limit }, context) {
    const place = await placeToRead(path, context);
    const file = await readTextOrImage(place, context.images);
    if (!file) throw await missingPath(place, 'Find the path with list_files.');
    if ('image' in file) return { output: `[The image ${place.shown}]`, images: [file.image] };

    context.workbench.seen.set(place.real, hashOf(file.bytes));
    if (!place.warning) context.onActivity({ kind: 'read', path: place.shown, text: file.text });
    if (!file.text) return { output: '[The file is empty.]' };
    return { output: pageOf(numbered(withUnixLines(file.text)), { offset, limit, tokens: context.cap }) };
  },
});
