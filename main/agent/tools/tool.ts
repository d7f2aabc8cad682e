import * as z from 'zod';
import type { ToolItem } from '../../../shared/chat.ts';
import { TacitError } from '../../../shared/errors.ts';
import type { ToolSpec } from '../../model/types.ts';
import type { Action } from '../permissions/ruling.ts';
import type { AgentHost, MemoryAccess } from '../types.ts';

/** What the tools keep from call to call in one chat. */
export interface Workbench {
  /** By real path, a hash of each file as the model last saw it. */
  seen: Map<string, string>;
  environment?: Promise<NodeJS.ProcessEnv>;
}

export interface ToolContext extends AgentHost {
  workbench: Workbench;
  /** Fires on Stop, and at the end of the turn. */
  signal: AbortSignal;
  /** The most tokens that the result may have. */
  cap: number;
  /** Memory as it is at this moment; undefined while it is off. */
  memory(): Promise<MemoryAccess | undefined>;
  /** Resolves once the action is allowed, and throws if it is not. */
  permit(action: Action): Promise<void>;
  show(progress: Partial<Pick<ToolItem, 'output' | 'diff' | 'subject' | 'fromStore'>>): void;
}

export type ToolResult = Pick<
  ToolItem,
  'output' | 'images' | 'memories' | 'passages' | 'plan' | 'durationMs'
> & {
  status?: 'failed' | 'stopped';
};

export interface Tool {
  spec: ToolSpec;
  /** Throws, in words for the model, if the arguments are wrong. */
  prepare(args: Record<string, unknown>): { subject: string; run(context: ToolContext): Promise<ToolResult> };
}

/** One schema both describes the arguments to the model and checks what it sends. */
export function defineTool<Args>(definition: {
  name: string;
  description: string;
  schema: z.ZodType<Args>;
  subject(args: Args): string;
  run(args: Args, context: ToolContext): Promise<ToolResult>;
}): Tool {
  const { name, description, schema } = definition;
  const { $schema, ...parameters } = z.toJSONSchema(schema, {
    io: 'input',
    // Bounds cost tokens in every request, and the check reports them when they matter.
    override({ jsonSchema }) {
      for (const bound of ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems', 'default'])
        delete jsonSchema[bound];
    },
  });
  return {
    spec: { name, description, parameters },
    prepare(sent) {
      const parsed = schema.safeParse(withoutNulls(sent));
      if (!parsed.success) {
        const faults = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
        throw new TacitError('invalid-argument', `Wrong arguments for ${name}. ${faults.join('; ')}.`);
      }
      return {
        subject: definition.subject(parsed.data),
        run: (context) => definition.run(parsed.data, context),
      };
    },
  };
}

/** Models often send null for an argument that they mean to leave out. */
function withoutNulls(sent: unknown): unknown {
  if (Array.isArray(sent)) return sent.map(withoutNulls);
  if (typeof sent !== 'object' || sent === null) return sent;
  const given = Object.entries(sent).filter(([, value]) => value !== null);
  return Object.fromEntries(given.map(([name, value]) => [name, withoutNulls(value)]));
}
