import * as z from 'zod';
import { isRecord } from '../../../platform/json.ts';
import { classify } from '../../text/classify.ts';
import { refuseIfTooMany } from '../source.ts';
import type { Source } from '../types.ts';

const name = z.string().trim().min(1);
const entitySchema = z.object({
  name,
  entityType: z.string().trim().catch(''),
  observations: z.array(z.unknown()).default([]),
});
const relationSchema = z.object({ from: name, to: name, relationType: name });

export function isGraphRecord(value: unknown): boolean {
  return isRecord(value) && ['entityType', 'observations', 'relationType'].some((key) => key in value);
}

/** Each observation and each relation of the MCP memory server's graph becomes one fact. */
export function addGraphRecord(source: Source, value: unknown, record: string): void {
  const add = (content: string, where: string, tags: string[]): void => {
    refuseIfTooMany(source.facts.push({ record: where, content, type: classify(content), tags }));
  };
  const relation = relationSchema.safeParse(value).data;
  const entity = relation ? undefined : entitySchema.safeParse(value).data;
  if (relation) {
    add(`${relation.from} ${relation.relationType.replaceAll('_', ' ')} ${relation.to}`, record, []);
  } else if (entity) {
    const tags = entity.entityType ? [entity.entityType] : [];
    if (entity.observations.length === 0)
      source.skipped.push({ record, reason: 'The entity has no observations.' });
    refuseIfTooMany(entity.observations.length);
    for (const [index, observation] of entity.observations.entries()) {
      const where = `${record}, observation ${index + 1}`;
      const text = typeof observation === 'string' ? observation.trim() : '';
      if (text) add(text.startsWith(`${entity.name} `) ? text : `${entity.name}: ${text}`, where, tags);
      else source.skipped.push({ record: where, reason: 'It has no text.' });
    }
  } else {
    source.skipped.push({ record, reason: 'It is neither an entity nor a relation.' });
  }
}
