/** Scores are sampled to find the bar, since sorting them all would cost what the shortlist saves. */
const SAMPLED = 1_000;

/** One bit a dimension: whether it is positive. */
export function signsOf(values: Int8Array): Uint8Array {
  const signs = new Uint8Array(Math.ceil(values.length / 8));
  for (let i = 0; i < values.length; i++) {
    if ((values[i] as number) > 0) signs[i >> 3] = (signs[i >> 3] as number) | (1 << (i & 7));
  }
  return signs;
}

/** Vectors with their signs side by side, which a search reads several times faster than one array for each. */
export interface SignTable<T> {
  vectors: T[];
  signs: Uint8Array;
}

export function signTable<T extends { signs: Uint8Array }>(vectors: T[]): SignTable<T> {
  const width = vectors[0]?.signs.length ?? 0;
  const signs = new Uint8Array(vectors.length * width);
  for (const [row, vector] of vectors.entries()) signs.set(vector.signs, row * width);
  return { vectors, signs };
}

/**
 * About `size` vectors among which the nearest are very likely to be. It goes by their signs alone,
 * which takes one look-up for every eight dimensions where the exact product takes eight multiplications.
 */
export function shortlist<T>(query: Float32Array, { vectors, signs }: SignTable<T>, size: number): T[] {
  if (vectors.length <= 2 * size) return vectors;
  const sums = sumsByByte(query);
  const scores = new Float32Array(vectors.length);
  for (let row = 0, at = 0; row < scores.length; row++) {
    let score = 0;
    for (let byte = 0; byte < sums.length; byte += 256)
      score += sums[byte + (signs[at++] as number)] as number;
    scores[row] = score;
  }
  const step = vectors.length / SAMPLED;
  const sample = Float32Array.from(
    { length: SAMPLED },
    (_, i) => scores[Math.floor(i * step)] as number,
  ).sort();
  const bar = sample[SAMPLED - Math.ceil(size / step)] as number;
  return vectors.filter((_, i) => (scores[i] as number) >= bar);
}

/** For each byte of signs and each of its 256 values, the sum of the query's dimensions whose bit is set. */
function sumsByByte(query: Float32Array): Float32Array {
  const sums = new Float32Array(256 * Math.ceil(query.length / 8));
  for (let i = 0; i < query.length; i++) {
    const [start, bit] = [(i >> 3) << 8, 1 << (i & 7)];
    for (let lower = 0; lower < bit; lower++) {
      sums[start + bit + lower] = (sums[start + lower] as number) + (query[i] as number);
    }
  }
  return sums;
}
