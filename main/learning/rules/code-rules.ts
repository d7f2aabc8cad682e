import type { Shape } from '../graph/types.ts';
import type { Finding } from '../miners/finding.ts';
import { takeFindings } from './promotion.ts';
import { keyOf } from './rule-list.ts';
import { candidatesIn, type Rulebook } from './rulebook.ts';

/** A survey is fresh evidence only when more files use the thing than ever did before. */
export function takeShapes(book: Rulebook, shapes: readonly Shape[]): void {
  const findings = shapes.map((shape): Finding => {
    const text = textOf(shape);
    const { sightings = 0, evidence = [] } = book.entries.get(keyOf(text)) ?? {};
    const seen = `${shape.name ? 'Called from' : 'Imported by'} ${shape.users} files, such as ${shape.examples.join(', ')}`;
    const fresh = shape.users > sightings ? [{ day: book.today, text: seen }] : [];
    return {
      text,
      verdict: 'supported',
      sightings: Math.max(sightings, shape.users),
      evidence: [...evidence, ...fresh],
    };
  });
  const present = new Set(findings.map(({ text }) => keyOf(text)));
  for (const { key, source } of candidatesIn(book))
    if (source === 'code' && !present.has(key)) book.entries.delete(key);
  takeFindings(book, findings, 'code');
}

function textOf({ name, path }: Shape): string {
  return name
    ? `Prefer the existing \`${name}\` (in \`${path}\`) over reinventing it.`
    : `Prefer what \`${path}\` provides over reinventing it.`;
}
