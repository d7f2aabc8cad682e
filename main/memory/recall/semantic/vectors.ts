import { hash } from 'node:crypto';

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
