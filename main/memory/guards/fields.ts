// A guard as it is stored, in a fact's file or an export, where anyone may have typed it.
import { TacitError } from '../../../shared/errors.ts';
import { GUARD_FIELDS, type Guard } from '../../../shared/guard.ts';
import type { Memory } from '../../../shared/memory.ts';
import { findSecret } from '../../platform/secrets.ts';

const MAX_LENGTH = 200;
const SWITCHES = ['off', 'proposed'] as const;
const KEYS = new Set<string>([...GUARD_FIELDS, ...SWITCHES]);
const EXAMPLE = 'Write it as guard: {"command": "pip install"}, with quotes around each value.';

/** A guard, what is wrong with it, or neither if there is none. */
export function readGuard(value: unknown): Pick<Memory, 'guard' | 'guardFault'> {
  if (value === undefined || value === null || value === '') return {};
  const read = parse(value);
  return typeof read === 'string' ? { guardFault: read } : { guard: read };
}

/** The guard, tidied as it will be stored. Throws if it is no guard. */
export function checkedGuard(value: unknown): Guard {
  const read = parse(value);
  if (typeof read === 'string') throw new TacitError('invalid-argument', read);
  return read;
}

/** What comes from outside stops nothing until the user has accepted it. */
export function asProposal(guard: Guard): Guard {
  return guard.off ? guard : { ...guard, proposed: true };
}

function parse(value: unknown): Guard | string {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    return `The guard cannot be read. ${EXAMPLE}`;
  const given = new Map<string, unknown>(Object.entries(value).filter(([, each]) => each !== undefined));
  if ([...given.keys()].some((key) => !KEYS.has(key)))
    return 'The guard has a key that Tacit does not know. Use command, text, files and off.';
  const guard: Guard = {};
  for (const field of GUARD_FIELDS.filter((key) => given.has(key))) {
    const typed = given.get(field);
    if (typeof typed !== 'string') return `The guard's ${field} must be one text, in quotes.`;
    const fault = faultOf(field, typed);
    if (fault) return `The guard's ${field} ${fault}`;
    // A space at the end of a text is meant: "var " is not in "variable".
    guard[field] = field === 'text' ? typed : typed.trim();
  }
  if (Object.keys(guard).length === 0) return 'A guard needs a command, a text or files to stop.';
  for (const key of SWITCHES.filter((each) => given.has(each))) {
    const setting = String(given.get(key));
    if (/^(true|yes)$/i.test(setting)) guard[key] = true;
    else if (!/^(false|no)$/i.test(setting)) return `The guard's ${key} is either true or false.`;
  }
  return guard;
}

function faultOf(field: (typeof GUARD_FIELDS)[number], value: string): string | undefined {
  if (value.trim() === '') return 'is empty. Fill it in, or leave it out.';
  if (value.length > MAX_LENGTH) return `holds at most ${MAX_LENGTH} characters. Shorten it.`;
  if (/[\r\n\0]/.test(value)) return 'must fit on one line.';
  const secret = findSecret(value);
  if (secret) return `holds ${secret}. Take that out.`;
  if (field === 'command' && /[|;&<>`]|\$\(|^\s*(-|\w+=)/.test(value))
    return 'is one program and its words, such as "git push --force", with no chain, pipe or variable.';
  if (field === 'files' && /^\s*!/.test(value))
    return 'names the files to protect, so it cannot start with "!".';
  return undefined;
}
