// The rule files of Cursor and Claude Code: one topic a file, with front matter that says when it applies.
import { basename, join } from 'node:path';
import { splitHeader } from '../../../platform/instructions/header.ts';
import { classify } from '../../text/classify.ts';
import { emptySource } from '../source.ts';
import type { Source } from '../types.ts';

export const RULES_FOLDER = /[\\/]\.(?:cursor|claude)[\\/]rules(?:[\\/]|$)/;
const SAYS_WHEN_IT_APPLIES = /^\s*---\s+(?:\w+:.*[\r\n]+){0,5}(?:globs|alwaysApply|paths):/;

export function isRuleFile(text: string, path: string): boolean {
  if (/\.mdc$/i.test(path) || (RULES_FOLDER.test(path) && /\.md$/i.test(path))) return true;
  return SAYS_WHEN_IT_APPLIES.test(text.slice(0, 2_000));
}

/** A rule stays whole, as its examples and exceptions belong to it. */
export function readRuleFile(text: string, path: string): Source {
  const name = basename(path);
  const source = emptySource(path.includes(join('.claude', 'rules')) ? 'claude-code' : 'cursor');
  const { body, description, globs } = splitHeader(text.replace(/\r+\n?/g, '\n'));
  const rule = body || description;
  if (!rule) return { ...source, skipped: [{ record: name, reason: 'It has no text.' }] };
  const topic = rule.includes(description ?? '') ? '' : description;
  const reach = globs.length > 0 && `For files that match ${globs.map((glob) => `\`${glob}\``).join(', ')}:`;
  const content = [topic, reach, rule].filter(Boolean).join('\n\n');
  return {
    ...source,
    facts: [{ record: name, content, type: classify(rule), mayBeLong: true }],
  };
}
