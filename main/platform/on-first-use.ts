/** A value that is made once, when it is first asked for, so that a short command that never asks starts sooner. */
export function onFirstUse<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
