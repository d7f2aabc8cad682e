import { hash } from 'node:crypto';
import type { Embedder } from '../types.ts';

/** A vector in a quarter of the space: each number is `values[i] * scale`. */
export interface PackedVector {
  values: Int8Array;
  scale: number;
}

export function pack(vector: Float32Array): PackedVector {
  const scale = Math.fround(vector.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / 127);
  return { values: Int8Array.from(vector, (value) => Math.round(value / scale)), scale };
}

/** Every search runs this once a memory. Four sums let the processor work on four products at a time. */
export function dot(vector: Float32Array, { values, scale }: PackedVector): number {
  let a = 0;
  let b = 0;
  let c = 0;
  let d = 0;
  let i = 0;
  for (const end = values.length - 3; i < end; i += 4) {
    a += (vector[i] as number) * (values[i] as number);
    b += (vector[i + 1] as number) * (values[i + 1] as number);
    c += (vector[i + 2] as number) * (values[i + 2] as number);
    d += (vector[i + 3] as number) * (values[i + 3] as number);
  }
  for (; i < values.length; i++) a += (vector[i] as number) * (values[i] as number);
  return (a + b + c + d) * scale;
}

export function addTo(sum: Float32Array, { values, scale }: PackedVector, times: number): void {
  for (let i = 0; i < values.length; i++) sum[i] = (sum[i] as number) + times * scale * (values[i] as number);
}

export const DIGEST_LENGTH = 16;

export function digestOf(data: string | Uint8Array): string {
  return hash('sha256', data).slice(0, DIGEST_LENGTH);
}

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
