import * as z from 'zod';
import { PURPOSES } from '../platform/command-purpose.ts';
import { LANGUAGES } from './source/language.ts';

/** `day` is on the user's own calendar, fixed when it happened. */
const dated = { at: z.string(), day: z.iso.date() };

export const observationSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('edit'),
    ...dated,
    path: z.string(),
    /** The changed lines, shortened. */
    before: z.string(),
    after: z.string(),
    language: z.enum(LANGUAGES).optional(),
    /** Functions and outside libraries that the edit added. */
    functions: z.array(z.string()),
    libraries: z.array(z.string()),
  }),
  z.object({
    kind: z.literal('command'),
    ...dated,
    command: z.string(),
    outcome: z.enum(['ok', 'red', 'failed']),
    /** Such as `git push`, for weighing against denials. */
    action: z.string(),
    /** The command as a rule would name it. Absent for noise. */
    stem: z.string().optional(),
    purpose: z.enum(PURPOSES).optional(),
  }),
  z.object({
    kind: z.literal('denied'),
    ...dated,
    verb: z.enum(['run', 'edit']),
    /** An action or a path. */
    target: z.string(),
    subject: z.string(),
    reason: z.string().optional(),
  }),
  z.object({ kind: z.literal('correction'), ...dated, path: z.string(), from: z.string(), to: z.string() }),
]);

export type Observation = z.infer<typeof observationSchema>;
export type Observed<Kind extends Observation['kind']> = Extract<Observation, { kind: Kind }>;
