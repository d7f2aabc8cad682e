import { currentShell } from '../platform/process-shell.ts';
import { fairShare, headOf, linesThatFit } from './clip.ts';
import { FULL_GUIDANCE, MEMORY_GUIDANCE, SHORT_GUIDANCE } from './guidance.ts';
import { type InstructionSources, readInstructions } from './instructions.ts';
import { findSkills, type Skill } from './skills.ts';

/** From here on, the full guidance takes a tenth of the window at most. */
const FULL_GUIDANCE_WINDOW = 16_000;
const INSTRUCTIONS_SHARE = 0.2;
const SKILLS_SHARE = 0.05;
const DESCRIPTION_TOKENS = { least: 12, most: 300 };

interface PromptOptions extends InstructionSources {
  window: number;
  blocks: string[];
  /** The date, branch and mode at the chat's first message. */
  situation?: string;
  /** Whether the memory tools are offered. */
  withMemory?: boolean;
}

/** It stays the same through a chat, so that providers can cache it. */
export async function buildSystemPrompt(options: PromptOptions): Promise<string> {
  const { folder, window, blocks, situation = '', withMemory } = options;
  const [instructions, skills] = await Promise.all([
    readInstructions(options, Math.floor(window * INSTRUCTIONS_SHARE)),
    findSkills(options),
  ]);
  return [
    ...(window < FULL_GUIDANCE_WINDOW
      ? [SHORT_GUIDANCE]
      : [FULL_GUIDANCE, withMemory ? MEMORY_GUIDANCE : '']),
    `Project folder: ${folder}\nPlatform: ${process.platform}. Shell: ${currentShell().name}.\n${situation}`.trimEnd(),
    instructions && `# Instructions\n\n${instructions}`,
    skillList(skills, Math.floor(window * SKILLS_SHARE)),
    ...blocks,
  ]
    .filter((part) => part.trim())
    .join('\n\n');
}

function skillList(skills: Skill[], tokens: number): string {
  if (skills.length === 0) return '';
  const full = skills.map(({ name, description }) => `- ${name}: ${description}`);
  const { least, most } = DESCRIPTION_TOKENS;
  const share = Math.min(most, Math.max(least, fairShare(full, tokens - skills.length * 3)));
  const lines = skills.map(({ name, description }) => {
    const head = headOf(description, Math.max(0, share - Math.ceil(name.length / 3)));
    return `- ${name}: ${head}${head === description ? '' : '…'}`;
  });
  const listed = linesThatFit(lines, tokens);
  const left = lines.length - listed.length;
  const more = left > 0 ? `\n[${left} more. use_skill with an unknown name lists them all.]` : '';
  return `# Skills\n\nWhen one fits the task, load it first with use_skill.\n${listed.join('\n')}${more}`;
}
