// Files that are pasted into the composer or dropped on the window.
import { TacitError } from '../../../shared/errors.ts';
import { imageHeader, MAX_IMAGE_BYTES, SCALED_IMAGE_SIDE, scaledSize } from '../../../shared/images.ts';
import { request } from '../../app/request.ts';
import { addDraftImages, editDraft, useDrafts } from './drafts.ts';
import { fileSuggestion } from './suggestions.ts';

/** A photograph's size comes after its metadata. */
const HEADER_BYTES = 2_000_000;

/** The file itself if it is small enough. Decoding also finds a damaged image before a provider does. */
async function fitted(file: File): Promise<Blob> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new TacitError('invalid-argument', `${file.name} is damaged, or too large to open. Save it again.`);
  });
  if (file.size <= MAX_IMAGE_BYTES && Math.max(bitmap.width, bitmap.height) <= SCALED_IMAGE_SIDE) return file;
  const { width, height } = scaledSize(bitmap);
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d');
  if (context) context.imageSmoothingQuality = 'high';
  context?.drawImage(bitmap, 0, 0, width, height);
  const lossless = await canvas.convertToBlob();
  return lossless.size <= MAX_IMAGE_BYTES
    ? lossless
    : canvas.convertToBlob({ type: 'image/jpeg', quality: 0.85 });
}

async function addFile(chatId: string, projectId: string, file: File): Promise<void> {
  // A folder has no bytes to read.
  const head = await file
    .slice(0, HEADER_BYTES)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  if (imageHeader(new Uint8Array(head))) {
    const bytes = new Uint8Array(await (await fitted(file)).arrayBuffer());
    return addDraftImages(chatId, [await request('chat.addImage', { chatId, name: file.name, bytes })]);
  }
  const path = window.tacit.pathOf(file);
  const inProject = path && (await request('project.pathInside', { projectId, path }));
  if (!inProject) {
    throw new TacitError(
      'invalid-argument',
      `${file.name} is neither a PNG, JPEG, GIF or WebP image nor a file of this project. Paste its text, or copy it into the project.`,
    );
  }
  const draft = useDrafts.getState()[chatId] ?? '';
  editDraft(chatId, `${draft}${/\S$/.test(draft) ? ' ' : ''}${fileSuggestion(inProject, 0).text} `);
}

/** An image joins the draft, and any other file of the project is mentioned. One that fails costs no other. */
export async function addFiles(chatId: string, projectId: string, files: File[]): Promise<void> {
  const failures: unknown[] = [];
  for (const file of files) await addFile(chatId, projectId, file).catch((error) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

/** A spreadsheet or a word processor puts a picture of the copied text beside it, and the text is what was meant. */
export function pastedFiles(clipboard: DataTransfer): File[] {
  return [...clipboard.files].filter((file) => !clipboard.getData('text/plain') || window.tacit.pathOf(file));
}
