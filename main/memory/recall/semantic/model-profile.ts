import type { Embedder } from '../types.ts';
import { digestOf, dot, pack } from './vectors.ts';

/** What recall has to know of a model, found by asking it. */
export interface ModelProfile {
  /** Differs for models whose vectors differ, whatever their folders are called. */
  key: string;
  dimensions: number;
  /** The cosine of texts that have nothing in common: near 0 for some models, and 0.7 for others. */
  unrelated: number;
}

const UNRELATED_TEXTS = [
  'The server restarts every night.',
  'My aunt grows tomatoes in her garden.',
  'Who wrote that symphony?',
  'Prices went up by ten percent.',
];

export async function profileOf(embedder: Embedder): Promise<ModelProfile> {
  const vectors = await embedder.embed(UNRELATED_TEXTS);
  const packed = vectors.map(pack);
  const cosines = vectors.flatMap((vector, i) => packed.slice(0, i).map((other) => dot(vector, other)));
  const mean = cosines.reduce((sum, cosine) => sum + cosine) / cosines.length;
  return {
    key: digestOf(packed.map(({ values }) => values.join()).join()),
    dimensions: vectors[0]?.length ?? 0,
    unrelated: Math.min(0.95, Math.max(0, mean)),
  };
}
