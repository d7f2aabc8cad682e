// The front matter of a rule or a skill, which is often not quite YAML.
import { parse } from 'yaml';
import * as z from 'zod';

export interface Header {
  name?: string;
  description?: string;
  /** The files that a rule is limited to: Claude Code's `paths`, or Cursor's `globs`. Empty if it always applies. */
  globs: string[];
}

const FRONT_MATTER = /^\s*---[ \t]*\n(?<header>(?:.*\n)*?)---[ \t]*(?:\n|$)/;
/** A comma separates patterns, except inside braces, as in `*.{ts,tsx}`. */
const GLOB = /(?:\{[^{}]*\}|[^,\n])+/g;

const text = z.string().optional().catch(undefined);
const list = z
  .union([z.array(z.string()), z.string()])
  .optional()
  .catch(undefined);
const fieldsSchema = z.object({ name: text, description: text, alwaysApply: text, paths: list, globs: list });

/** `source` has line feeds only. */
export function splitHeader(source: string): Header & { body: string } {
  const match = FRONT_MATTER.exec(source);
  const { name, description, alwaysApply, paths, globs } = fieldsOf(match?.groups?.header ?? '');
  const patterns = alwaysApply === 'true' ? [] : ([paths || globs || []].flat().join('\n').match(GLOB) ?? []);
  return {
    name,
    description,
    globs: patterns.map((pattern) => unquoted(pattern.trim().replace(/^- /, ''))).filter(Boolean),
    body: source.slice(match?.[0].length ?? 0).trim(),
  };
}

function fieldsOf(header: string): z.infer<typeof fieldsSchema> {
  try {
    return fieldsSchema.parse(parse(header, { schema: 'failsafe', logLevel: 'error' }));
  } catch {
    // Neither "description: Use when: …" nor "globs: *.ts" is YAML, but they are what people write.
    const entries = [...header.matchAll(/^[ \t]*(\w+):(.*(?:\n[ \t]*- .*)*)/gm)];
    return fieldsSchema.parse(
      Object.fromEntries(entries.map(([, key, value = '']) => [key, withoutBrackets(value.trim())])),
    );
  }
}

function withoutBrackets(value: string): string {
  return unquoted(value.replace(/^\[(.*)\]$/, '$1'));
}

function unquoted(value: string): string {
  return value.replace(/^(["'])([^"']*)\1$/, '$2').trim();
}
