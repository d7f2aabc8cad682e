function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

/**
 * `next`, with each part that equals its counterpart in `previous` replaced by that counterpart.
 * The state crosses IPC whole, and without this every component would render on every change.
 */
export function keepUnchanged<T>(previous: unknown, next: T): T {
  if (!isContainer(previous) || !isContainer(next)) return next;
  if (Array.isArray(previous) !== Array.isArray(next)) return next;

  const entries = Object.entries(next).map(
    ([key, value]) => [key, keepUnchanged(previous[key], value)] as const,
  );
  const same =
    entries.length === Object.keys(previous).length &&
    entries.every(([key, value]) => key in previous && previous[key] === value);
  if (same) return previous as T;
  return (Array.isArray(next) ? entries.map(([, value]) => value) : Object.fromEntries(entries)) as T;
}
