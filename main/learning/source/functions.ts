import { familyOf, type Language } from './language.ts';

/** Go is absent: there the case of a name is its visibility, not a habit. */
const DEFINITIONS: Partial<Record<Language, RegExp>> = {
  JavaScript:
    /^[ \t]*(?:export )?(?:default )?(?:(?:async )?function\*? ([\w$]+)|const ([\w$]+) ?= ?(?:async )?(?:function\b|(?:\([^()]{0,300}\)(?::[^=\n]{1,100})?|[\w$]+) ?=>))/gm,
  Python: /^[ \t]*(?:async )?def (\w+)/gm,
  Rust: /^[ \t]*(?:pub(?:\(\w+\))? )?(?:(?:const|async|unsafe) )*fn (\w+)/gm,
};

/** A quick reading for each edit, where starting a parser would cost more than a missed name does. */
export function functionsIn(text: string, language: Language): string[] {
  const pattern = DEFINITIONS[familyOf(language)];
  return pattern ? [...new Set([...text.matchAll(pattern)].map((match) => match[1] ?? match[2] ?? ''))] : [];
}
