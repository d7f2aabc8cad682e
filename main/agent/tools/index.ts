import { readCommandTool, stopCommandTool } from './background.ts';
import { editFileTool, writeFileTool } from './change-file.ts';
import { listFilesTool, searchFilesTool } from './find.ts';
import { MEMORY_TOOLS } from './memory.ts';
import { readFileTool } from './read-file.ts';
import { runCommandTool } from './run-command.ts';
import type { Tool } from './tool.ts';
import { useSkillTool } from './use-skill.ts';

const WORK_TOOLS = [
  readFileTool,
  listFilesTool,
  searchFilesTool,
  writeFileTool,
  editFileTool,
  runCommandTool,
  readCommandTool,
  stopCommandTool,
  useSkillTool,
];

/** Always in this order: providers cache only a prefix that is identical. */
export function toolsFor({ memory }: { memory: boolean }): readonly Tool[] {
  return memory ? [...WORK_TOOLS, ...MEMORY_TOOLS] : WORK_TOOLS;
}
