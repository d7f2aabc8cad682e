import { expect, test } from 'vitest';
import { shortlist, signsOf, signTable } from './shortlist.ts';
import { dot, pack } from './vectors.ts';

const vectorOf = (seed: number) =>
  Float32Array.from({ length: 100 }, (_, i) => (Math.sin(seed * 100 + i) * 43_758.5453) % 1);

test('the shortlist is a small part of the vectors, and holds the nearest', () => {
  const vectors = Array.from({ length: 3_000 }, (_, i) => pack(vectorOf(i))).map((vector) => ({
    ...vector,
    signs: signsOf(vector.values),
  }));
  const query = vectorOf(-7);
  const nearest = vectors.toSorted((a, b) => dot(query, b) - dot(query, a)).slice(0, 5);
  const listed = shortlist(query, signTable(vectors), 300);

  expect(listed.length).toBeLessThan(450);
  expect(nearest.filter((vector) => listed.includes(vector))).toHaveLength(5);
});
