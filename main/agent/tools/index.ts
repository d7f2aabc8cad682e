import { readCommandTool, stopCommandTool } from './background.ts';
import { editFileTool, writeFileTool } from './change-file.ts';
import { fetchUrlTool } from './fetch-url.ts';
import { listFilesTool, searchFilesTool } from './find.ts';
import { MEMORY_TOOLS, searchChatsTool } from './memory.ts';
import { readFileTool } from './read-file.ts';
import { runCommandTool } from './run-command.ts';
import type { Tool } from './tool.ts';
import { updatePlanTool } from './update-plan.ts';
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

/** In a smaller window their definitions would crowd out the work, and a web page or excerpts of chats would not fit anyway. */
const ROOMY_WINDOW = 8_000;

/** Always in this order: providers cache only a prefix that is identical. `chats`: there are stored ones to search. */
export function toolsFor({ memory = true, chats = false, window = ROOMY_WINDOW }): readonly Tool[] {
  return [
    ...WORK_TOOLS,
    ...(window >= ROOMY_WINDOW ? [fetchUrlTool, updatePlanTool] : []),
    ...(memory ? MEMORY_TOOLS : []),
    ...(chats && window >= ROOMY_WINDOW ? [searchChatsTool] : []),
  ];
}
