import { useCallback, useEffect, useState } from 'react';
import { messageOf, TacitError } from '../../shared/errors.ts';
import type { Channel, Payload, Result } from '../../shared/ipc.ts';

/** Asks the main process. A failure is thrown as a `TacitError` whose message is fit to show. */
export async function request<C extends Channel>(channel: C, payload: Payload<C>): Promise<Result<C>> {
  const reply = await window.tacit.request(channel, payload);
  if (!reply.ok) throw new TacitError(reply.code, reply.message);
  return reply.value;
}

interface Query<C extends Channel> {
  data?: Result<C>;
  /** The payload that `data` answers, which lags behind while a newer one is on its way. */
  answers?: Payload<C>;
  error?: string;
  reload(): void;
}

/**
 * The answer to a request, asked again when the payload or `revision` changes. The last answer stays
 * until the next arrives, so nothing flickers. A null payload asks nothing.
 */
export function useQuery<C extends Channel>(channel: C, payload: Payload<C> | null, revision = 0): Query<C> {
  const [state, setState] = useState<Omit<Query<C>, 'reload'>>({});
  const [attempt, setAttempt] = useState(0);
  const question = JSON.stringify({ payload, revision, attempt });

  useEffect(() => {
    const asked: Payload<C> | null = JSON.parse(question).payload;
    if (asked === null) return;
    let current = true;
    request(channel, asked).then(
      (data) => current && setState({ data, answers: asked }),
      (error) => current && setState((last) => ({ ...last, error: messageOf(error) })),
    );
    return () => {
      current = false;
    };
  }, [channel, question]);

  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  return payload === null ? { reload } : { ...state, reload };
}

/** Asks a query again and again, for what no event announces. */
export function usePolling({ reload }: { reload(): void }, everyMs: number | undefined): void {
  useEffect(() => {
    if (everyMs === undefined) return;
    const timer = setInterval(() => document.hidden || reload(), everyMs);
    return () => clearInterval(timer);
  }, [reload, everyMs]);
}

interface Action {
  /** Never rejects: a failure lands in `error`. */
  run(work: () => Promise<unknown>): Promise<void>;
  busy: boolean;
  error?: string;
}

/** What a control needs to show its work in progress, and its failure in place. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });
  const run = useCallback(async (work: () => Promise<unknown>) => {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: messageOf(error) });
    }
  }, []);
  return { ...state, run };
}
