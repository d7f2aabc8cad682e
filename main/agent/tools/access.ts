// What the file tools may touch.
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import { contains, followLinks, locate, type Place } from '../paths.ts';
import { Denial } from '../permissions/ruling.ts';
import type { ToolContext } from './tool.ts';

/** Asks the user if the path needs it. */
export async function placeToRead(path: string, context: ToolContext): Promise<Place> {
  const place = await placeOf(path, context);
  const fromStore = await isInStore(place, context);
  const refuseIfClosed = async (): Promise<void> => {
    if (fromStore && !(await context.memory())) {
      throw new Denial(`${place.shown} is part of the app's own store, which is closed in this chat.`);
    }
  };
  await refuseIfClosed();
  if (place.warning) {
    await context.permit({ kind: 'read', place });
    await refuseIfClosed();
    await refuseIfMoved(path, place, context);
  }
  if (fromStore) context.show({ fromStore });
  return place;
}

/** Does not ask yet, since the question shows the diff. */
export async function placeToWrite(path: string, context: ToolContext): Promise<Place> {
  const place = await placeOf(path, context);
  if (await isInStore(place, context)) {
    throw new Denial(`${place.shown} is part of the app's own store, which file tools never change.`);
  }
  return place;
}

/** A link can be changed while the user thinks about the question. */
export async function refuseIfMoved(path: string, place: Place, context: ToolContext): Promise<void> {
  if ((await placeOf(path, context)).real !== place.real) {
    throw new TacitError(
      'conflict',
      `${path} now leads to another place than was approved. Nothing was done.`,
    );
  }
}

export function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export function storeDirs({ protectedDirs }: ToolContext): Promise<string[]> {
  return Promise.all(protectedDirs.map((dir) => followLinks(resolve(dir))));
}

async function isInStore({ real }: Place, context: ToolContext): Promise<boolean> {
  return (await storeDirs(context)).some((dir) => contains(dir, real));
}

async function placeOf(path: string, { folder, home, show }: ToolContext): Promise<Place> {
  const place = await locate(
    folder,
    path.replace(/^~(?=$|[\\/])/, () => home),
  );
  // The user decides on where the path really leads, not on what the model called it.
  show({ subject: place.shown });
  return place;
}
