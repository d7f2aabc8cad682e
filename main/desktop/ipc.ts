import { type IpcMainInvokeEvent, ipcMain } from 'electron';
import { REQUEST_CHANNEL } from '../../shared/channels.ts';
import { messageOf, TacitError } from '../../shared/errors.ts';
import { type Channel, type Payload, type Reply, type Result, requests } from '../../shared/ipc.ts';
import { PAGE_URL } from './page.ts';

export type Handlers = { [C in Channel]: (payload: Payload<C>) => Result<C> | Promise<Result<C>> };

/** The handlers of the channels that begin with these words. */
export type HandlersOf<Prefix extends string> = Pick<Handlers, Extract<Channel, `${Prefix}.${string}`>>;

function isOurPage({ sender, senderFrame }: IpcMainInvokeEvent): boolean {
  return senderFrame === sender.mainFrame && senderFrame.url.split('#')[0] === PAGE_URL;
}

function isChannel(name: unknown): name is Channel {
  return typeof name === 'string' && Object.hasOwn(requests, name);
}

async function dispatch(handlers: Handlers, channel: unknown, payload: unknown): Promise<unknown> {
  if (!isChannel(channel)) throw new TacitError('invalid-argument', 'There is no such request.');
  const parsed = requests[channel].payload.safeParse(payload);
  if (!parsed.success) {
    throw new TacitError('invalid-argument', parsed.error.issues.map((issue) => issue.message).join(' '));
  }
  // The schema of this very channel has checked the payload, which the compiler cannot follow.
  return handlers[channel](parsed.data as never);
}

/** The only place that registers a handler, so no request escapes the checks of sender and payload. */
export function serveRequests(
  handlers: Handlers,
  { ready, beforeReply }: { ready: Promise<void>; beforeReply(): void },
): void {
  ipcMain.handle(
    REQUEST_CHANNEL,
    async (event, channel: unknown, payload: unknown): Promise<Reply<unknown>> => {
      try {
        if (!isOurPage(event))
          throw new TacitError('invalid-argument', "Only Tacit's own page may send requests.");
        await ready;
        const value = await dispatch(handlers, channel, payload);
        beforeReply();
        return { ok: true, value };
      } catch (error) {
        return {
          ok: false,
          code: error instanceof TacitError ? error.code : 'internal',
          message: messageOf(error),
        };
      }
    },
  );
}
