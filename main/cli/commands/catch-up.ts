import { messageOf } from '../../../shared/errors.ts';
import { describeOffer } from '../../../shared/other-agents.ts';
import { completerOf } from '../../chat/models.ts';
import { connectModel } from '../../model/client.ts';
import { connectionFromEnv } from '../../model/environment.ts';
import { catchUp, offerCatchUp } from '../../other-agents/catch-up/catch-up.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { count, printResult, tell } from '../output.ts';
import { startProgress } from '../progress.ts';
import { requireFolder } from '../project.ts';
import { here } from './connect.ts';

const INTERRUPTED = 130;

export async function catchUpCommand(call: Invocation, { dryRun = false }): Promise<number> {
  requireFolder(call.folder);
  const connection = connectionFromEnv(process.env);
  const model = connection && connectModel(connection);
  const offer = await offerCatchUp(call.folder, here());
  const result = { ...offer, model: model?.provider ?? null, dryRun, read: 0, proposals: 0 };
  const description = describeOffer(offer, model?.provider);
  for (const note of offer.notes) tell(note);
  if (dryRun || offer.messages === 0) {
    printResult(call, result, () => description);
    return EXIT.success;
  }

  tell(description);
  const progress = startProgress(process.stderr);
  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort());
  const failure = await catchUp(call.folder, here(), {
    model: model && completerOf(model),
    signal: stop.signal,
    onProgress(read, proposals) {
      Object.assign(result, { read, proposals });
      progress.update('Catching up', read, offer.messages);
    },
  }).catch(messageOf);
  progress.end();
  const review = result.proposals > 0 ? ' Review with tacit proposals.' : '';
  printResult(
    call,
    result,
    () => `Read ${count(result.read, 'message')}, and made ${count(result.proposals, 'proposal')}.${review}`,
  );
  if (failure || stop.signal.aborted)
    tell(`${failure ?? 'Stopped.'}\nRun tacit catch-up again to read the rest.`);
  if (failure) return EXIT.failure;
  return stop.signal.aborted ? INTERRUPTED : EXIT.success;
}
