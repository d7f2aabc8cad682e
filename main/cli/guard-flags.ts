import { type GuardRule, ruleOf } from '../../shared/guard.ts';

export interface GuardFlags {
  guardCommand?: string;
  guardText?: string;
  guardFiles?: string;
}

export function ruleIn({ guardCommand, guardText, guardFiles }: GuardFlags): GuardRule | undefined {
  const rule = ruleOf({ command: guardCommand, text: guardText, files: guardFiles });
  return Object.keys(rule).length > 0 ? rule : undefined;
}
