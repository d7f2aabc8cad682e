// Skills: folders with a SKILL.md, under `.agents/skills` in the project or the home directory.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { messageOf } from '../../shared/errors.ts';
import { locate } from './paths.ts';
import { readTextFile } from './text-file.ts';

export interface Skill {
  name: string;
  description: string;
  body: string;
  file: string;
}

const FRONT_MATTER = /^\s*---[ \t]*\n(?<header>(?:.*\n)*?)---[ \t]*(?:\n|$)/;

const field = z.string().optional().catch(undefined);
const headerSchema = z.object({ name: field, description: field });

/** The project's first, each group by name. A project's skill hides a personal one of the same name. */
export async function findSkills({ folder, home }: { folder: string; home: string }): Promise<Skill[]> {
  // As with its instructions, a repository may not link a skill to a file outside itself.
  const ofProject = await skillsIn(folder, async (file) => !(await locate(folder, file)).warning);
  const all = [...ofProject, ...(await skillsIn(home, async () => true))];
  return all.filter(
    (skill) => all.find(({ name }) => name.toLowerCase() === skill.name.toLowerCase()) === skill,
  );
}

async function skillsIn(base: string, mayRead: (file: string) => Promise<boolean>): Promise<Skill[]> {
  const dir = join(base, '.agents', 'skills');
  const skills: Skill[] = [];
  for (const name of (await readdir(dir).catch(() => [])).sort()) {
    const file = join(dir, name, 'SKILL.md');
    try {
      const read = (await mayRead(file)) ? await readTextFile({ real: file, shown: file }) : undefined;
      if (read?.text.trim()) skills.push({ ...parseSkill(read.text, name), file });
    } catch (error) {
      // Listed all the same, so that the model can say why it is of no use.
      skills.push({ name, description: '[Could not be read.]', body: messageOf(error), file });
    }
  }
  return skills;
}

function parseSkill(source: string, folderName: string): Omit<Skill, 'file'> {
  const text = source.replace(/\r\n?/g, '\n');
  const match = FRONT_MATTER.exec(text);
  const body = text.slice(match?.[0].length ?? 0).trim();
  const { name, description } = parseHeader(match?.groups?.header ?? '');
  const oneLine = (value = ''): string => value.replace(/\s+/g, ' ').trim();
  return {
    name: oneLine(name) || folderName,
    description: oneLine(description) || oneLine(body.split('\n', 1)[0]?.replace(/^#+/, '')),
    body,
  };
}

function parseHeader(header: string): z.infer<typeof headerSchema> {
  try {
    return headerSchema.parse(parse(header, { schema: 'failsafe', logLevel: 'error' }));
  } catch {
    // "description: Use when: …" is not YAML, but it is what people write.
    const line = (key: string): string | undefined =>
      new RegExp(`^\\s*${key}:(.*)$`, 'm')
        .exec(header)?.[1]
        ?.trim()
        .replace(/^(["'])(.*)\1$/, '$2');
    return { name: line('name'), description: line('description') };
  }
}
