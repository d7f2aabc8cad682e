import { dirname } from 'node:path';
import * as z from 'zod';
import { TacitError } from '../../../shared/errors.ts';
import { headOf } from '../clip.ts';
import { findSkills } from '../skills.ts';
import { defineTool } from './tool.ts';

export const useSkillTool = defineTool({
  name: 'use_skill',
  description: 'Load the instructions of a listed skill.',
  schema: z.object({ name: z.string().trim().min(1) }),
  subject: ({ name }) => name,
  async run({ name }, context) {
    const skills = await findSkills(context);
    const skill = skills.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
    if (!skill) {
      const known = skills.map((candidate) => candidate.name).join(', ') || 'none';
      throw new TacitError('not-found', `There is no skill called "${name}". The skills are: ${known}.`);
    }
    // Half a procedure is of little use, so a skill may be longer than other results.
    const body = headOf(skill.body, context.cap * 2);
    const cut = body === skill.body ? '' : `\n[Cut to fit. The rest is in ${skill.file}.]`;
    return { output: `The skill's own files are in ${dirname(skill.file)}.\n\n${body}${cut}` };
  },
});
