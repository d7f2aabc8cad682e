const QUIET_START_MS = 500;
const INTERVAL_MS = { terminal: 100, log: 2_000 };
const CLEAR_LINE = '\r\u001b[K';

interface Progress {
  update(label: string, done: number, total: number): void;
  end(): void;
}

/** Says nothing of quick work. A terminal gets one line that changes; a log gets a line now and then. */
export function startProgress(stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>, now = Date.now): Progress {
  let nextAt = now() + QUIET_START_MS;
  let lineShown = false;
  return {
    update(label, done, total) {
      if (now() < nextAt || total <= 0) return;
      nextAt = now() + (stream.isTTY ? INTERVAL_MS.terminal : INTERVAL_MS.log);
      const line = `${label}: ${Math.floor((100 * done) / total)}%`;
      stream.write(stream.isTTY ? `${CLEAR_LINE}${line}` : `${line}\n`);
      lineShown = stream.isTTY;
    },
    end() {
      if (lineShown) stream.write(CLEAR_LINE);
      lineShown = false;
    },
  };
}
