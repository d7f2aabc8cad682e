const MAX_READINGS = 50;

/**
 * Reads a folder that a running program may be writing to. A lock or a temporary file can be gone once it
 * is listed. The reading then starts over, since skipping it would miss a file that was only renamed.
 */
export function readLiveFolder<T>(read: () => T): T {
  for (let reading = 1; ; reading++) {
    try {
      return read();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || reading === MAX_READINGS) throw error;
    }
  }
}
