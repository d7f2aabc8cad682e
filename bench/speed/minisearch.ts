import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import { STOP_WORDS } from '../../main/memory/text/lexicon.ts';

/** MiniSearch at its best: with the stemmer and the stop words that Tacit has. */
export function createMiniSearch(): MiniSearch<{ id: number; text: string }> {
  return new MiniSearch({
    fields: ['text'],
    processTerm: (term) => (STOP_WORDS.has(term.toLowerCase()) ? null : stemmer(term)),
  });
}
