import * as z from 'zod';
import { defineTool } from './tool.ts';

const MAX_STEPS = 50;

const step = z.object({
  step: z.string().trim().min(1).max(500),
  status: z.enum(['pending', 'in_progress', 'completed']).default('pending'),
});

/** Models know this tool from other agents, which spell a step in other ways. */
function inOwnWords(sent: unknown): unknown {
  if (typeof sent === 'string') return { step: sent };
  if (typeof sent !== 'object' || sent === null) return sent;
  const { step, text, content, title, status } = sent as Record<string, unknown>;
  const spelling = typeof status === 'string' ? status.replace(/[- ]/, '_') : undefined;
  return { step: step ?? text ?? content ?? title, status: spelling === 'done' ? 'completed' : spelling };
}

export const updatePlanTool = defineTool({
  name: 'update_plan',
  description: 'Show the user your plan for a long task. Send all steps each time.',
  schema: z.object({ steps: z.array(z.preprocess(inOwnWords, step)).min(1).max(MAX_STEPS) }),
  subject: ({ steps }) =>
    `${steps.filter(({ status }) => status === 'completed').length} of ${steps.length} done`,
  run: async ({ steps }) => ({ output: 'The user sees the plan.', plan: steps }),
});
