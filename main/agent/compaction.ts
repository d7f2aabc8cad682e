// Where to cut a chat that has outgrown its window.
import type { Model } from '../model/types.ts';
import { summaryCap, tokensOf } from './budget.ts';
import { type Entry, entriesAfter, entriesOf, messagesOf, summaryOf, type View } from './history.ts';
import { summarise } from './summary.ts';
import type { Transcript } from './types.ts';

/** The summary's tags, and a message that bridges a broken turn. */
const FRAME_TOKENS = 40;

/**
 * What stays word for word. `recent` keeps what fits in half the room, so that the next compaction is some way off.
 * `latest` keeps only the newest step, and `nothing` is for the user's own request.
 */
type Keep = 'recent' | 'latest' | 'nothing';

/** Adds a summary item. False if there was nothing to summarise. */
export async function compact(
  transcript: Transcript,
  options: { keep: Keep; view: View; model: Model; signal: AbortSignal; focus?: string },
): Promise<boolean> {
  const { keep, view, model, signal, focus } = options;
  const items = transcript.items();
  const all = entriesOf(items);
  const { summary, covered } = summaryOf(items);
  const cut = keep === 'nothing' ? all.length : cutPoint(all, covered, keep, view);
  const entries = all.slice(0, cut);
  const last = entries.at(-1);
  if (!last || entriesAfter(all, cut).length >= entriesAfter(all, covered).length) return false;

  const earlier = { text: summary?.text ?? '', covered };
  const request = { entries, earlier, budget: view.budget, needed: keep !== 'nothing', focus };
  const text = await summarise(request, model, signal);
  transcript.put({ ...transcript.stamp(), kind: 'summary', text, throughId: last.lastId });
  return true;
}

/** How many entries the summary takes. */
function cutPoint(entries: Entry[], covered: number, keep: Keep, view: View): number {
  const room = view.budget.room - summaryCap(view.budget) - FRAME_TOKENS;
  const keptAfter = (cut: number): number => tokensOf(messagesOf(entriesAfter(entries, cut), view));
  const newest = entries.findLastIndex((entry) => 'user' in entry || entry.calls.length > 0);
  if (newest < covered || keptAfter(newest) > room) return entries.length;
  if (keep === 'latest') return newest;

  // What is kept shrinks as the cut moves on, so the earliest cut that fits can be found by halving.
  let [early, late] = [covered, newest];
  while (early < late) {
    const middle = Math.floor((early + late) / 2);
    if (keptAfter(middle) <= room / 2) late = middle;
    else early = middle + 1;
  }
  return late;
}
