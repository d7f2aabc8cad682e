export type Queue = <T>(work: () => Promise<T>) => Promise<T>;

/** Runs one piece of work at a time, in the order given. */
export function createQueue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => undefined);
    return result;
  };
}
