// How well one memory answers a phrase. Only the best answer may be erased without a question.
import type { Memory } from '../../../shared/memory.ts';
import { addsTo } from '../../../shared/memory-labels.ts';
import { maySayOtherwise } from './opposite.ts';
import { type Point, pointAsMemory, pointsOf, soleStatementOf } from './points.ts';

export interface Candidate {
  /** A memory, or one of its points. */
  memory: Memory;
  /**
   * `exact`: it states one thing, and that is what the phrase says. `close`: it may well be meant.
   * `scattered`: the words are in it, but not together.
   */
  fit: 'exact' | 'close' | 'scattered';
}

/** What to offer of a memory that holds all of the phrase's words. `holdsAll` is the test for that. */
export function candidatesIn(
  memory: Memory,
  phrase: string,
  holdsAll: (text: string) => boolean,
): Candidate[] {
  const { content, title, summary, tags } = memory;
  const points = pointsOf(content);
  if (points.length === 0) {
    const statement = soleStatementOf(content);
    const labels = [title, summary].filter((label) => addsTo(content, label));
    const subject = [statement, ...labels, ...tags].join('\n');
    const isExact =
      statement !== undefined &&
      holdsAll(subject) &&
      !maySayOtherwise(phrase, holdsAll(statement) ? statement : subject);
    return [{ memory, fit: isExact ? 'exact' : 'close' }];
  }

  const inContext = ({ context, text }: Point): string => `${context}\n${text}`;
  const holding = points.filter((point) => holdsAll(inContext(point)) && !holdsAll(point.context));
  const innermost = holding.filter((point, at) => (holding[at + 1]?.start ?? point.end) >= point.end);
  const candidates = innermost.map((point): Candidate => {
    const isExact = !point.hasInnerPoints && !maySayOtherwise(phrase, inContext(point));
    const isNamed = !point.hasInnerPoints || holdsAll(`${point.context}\n${point.text.split('\n')[0]}`);
    return { memory: pointAsMemory(memory, point), fit: isExact ? 'exact' : isNamed ? 'close' : 'scattered' };
  });
  const introduction = content.split('\n', points[0]?.start).join('\n');
  if (holdsAll(introduction)) return [...candidates, { memory, fit: 'close' }];
  return candidates.length > 0 ? candidates : [{ memory, fit: 'scattered' }];
}
