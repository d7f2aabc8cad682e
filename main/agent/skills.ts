// Skills: folders with a SKILL.md, in the project or the home directory.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { realPath } from '../platform/git.ts';
import { splitHeader } from '../platform/instructions/header.ts';
import { foldersDownTo, isProjectFile, scopeOf } from '../platform/instructions/scope.ts';
import { readTextFile } from './text-file.ts';

export interface Skill {
  name: string;
  description: string;
  body: string;
  file: string;
}

const SKILL_DIRS = [join('.agents', 'skills'), join('.claude', 'skills')];

/** From the opened folder up to the repository's root, then the user's own. Of two with one name, the first counts. */
export async function findSkills({ folder, home }: { folder: string; home: string }): Promise<Skill[]> {
  const scope = scopeOf(folder);
  // As with its instructions, a repository may not link a skill to a file outside itself.
  const isInside = (file: string): boolean => isProjectFile(realPath(file), scope);
  const projectDirs = foldersDownTo(scope.root, scope.folder)
    .reverse()
    .flatMap((base) => SKILL_DIRS.map((dir) => join(base, dir)));
  const found = await Promise.all([
    ...projectDirs.map((dir) => skillsIn(dir, isInside)),
    ...SKILL_DIRS.map((dir) => skillsIn(join(home, dir), () => true)),
  ]);
  const all = found.flat();
  return all.filter(
    (skill) => all.find(({ name }) => name.toLowerCase() === skill.name.toLowerCase()) === skill,
  );
}

async function skillsIn(dir: string, mayRead: (file: string) => boolean): Promise<Skill[]> {
  const skills: Skill[] = [];
  for (const name of (await readdir(dir).catch(() => [])).sort()) {
    const file = join(dir, name, 'SKILL.md');
    try {
      const read = mayRead(file) ? await readTextFile({ real: file, shown: file }) : undefined;
      if (read?.text.trim()) skills.push({ ...parseSkill(read.text, name), file });
    } catch (error) {
      // Listed all the same, so that the model can say why it is of no use.
      skills.push({ name, description: '[Could not be read.]', body: messageOf(error), file });
    }
  }
  return skills;
}

function parseSkill(source: string, folderName: string): Omit<Skill, 'file'> {
  const { name, description, body } = splitHeader(source.replace(/\r\n?/g, '\n'));
  const oneLine = (value = ''): string => value.replace(/\s+/g, ' ').trim();
  return {
    name: oneLine(name) || folderName,
    description: oneLine(description) || oneLine(body.split('\n', 1)[0]?.replace(/^#+/, '')),
    body,
  };
}
