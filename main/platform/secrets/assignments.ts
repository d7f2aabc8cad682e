import { cuedBy, type Detector, detector, type Match } from './detector.ts';
import {
  isCode,
  isNameOfSecret,
  isProseWord,
  isStandIn,
  isWordSalad,
  kindOfName,
  looksGenerated,
  looksMadeUp,
  looksOpaque,
  VALUE,
} from './values.ts';

const SECRET_WORD = 'pass(?:word|wd|phrase|code)?|pwd?|secret|token|key|credentials?|auth';
const QUALIFIER = String.raw`[_-](?:prod(?:uction)?|staging|dev|test|live|base|value|\d{1,2})`;
const NAME = `(?<word>${SECRET_WORD})(?:${QUALIFIER})?`;
const SIGN = String.raw`\\?["'\]*]{0,2}(?:: ?(?:str|string))?(?<sign>[ \t]{0,20}(?::=|=>|=(?!=)|:(?![:/])|：)\*{0,2}[ \t]{0,20})(?:\\(?="))?`;

const CREDENTIAL_KEY =
  /(?:api|access|secret|private|signing|encryption|master|license|auth|account|app|admin|service|role|deploy|client|subscription)[ _.-]?key$/i;
const HARMLESS_NAME =
  /(?:(?:primary|foreign|cache|sort|partition|public|publishable|idempotency|storage|object|s3|row|gpg|host)[ _.-]?key|(?:page|next|max|eos|bos|pad|design|color|cancel\w*)[ _.-]?token|(?:by|com|sur|render|first|second|multi)[ _-]?pass|(?:mon|tur|hot|don|hoc)key|oldpwd)$/i;
const DECLARATION = /(?:\b(?:const|let|var|val|final|return) |\bself\.|\bthis\.)[\w$]*$/;

function judge(match: Match): string | undefined {
  const { value, quoted, before, groups } = match;
  const { word = '', sign = '' } = groups;
  const name = (/[\w.-]*$/.exec(before)?.[0] ?? '') + word;
  if (isStandIn(value) || HARMLESS_NAME.test(before + word) || isNameOfSecret(before + word, value))
    return undefined;

  const inEnvironment = /^[A-Z\d_]+$/.test(name) && sign === '=';
  if (!quoted && !inEnvironment && isCode(value)) return undefined;
  return holdsSecret(name, inEnvironment, match) ? kindOfName(word) : undefined;
}

/** The vaguer the name, the more the value has to look like a secret. */
function holdsSecret(name: string, inEnvironment: boolean, match: Match): boolean {
  const { value, quoted, before, groups } = match;
  const word = groups.word?.toLowerCase() ?? '';
  if (word === 'key' && !CREDENTIAL_KEY.test(before + word)) {
    return looksGenerated(value, inEnvironment ? 12 : 24) && !/[/:]|(?:[a-z]{3,}[_.-]){2}/.test(value);
  }
  if (word === 'auth') return looksGenerated(value, 12);
  if (/^(?:pass|pwd?)$/i.test(name)) return looksMadeUp(value) && /[a-z]/i.test(value);
  if (word === 'token')
    return inEnvironment ? !/^\d{1,6}$/.test(value) : looksGenerated(value, 6) || looksOpaque(value);
  if (inEnvironment) return true;
  if (/\s/.test(value)) return isWordSalad(value);
  if (looksMadeUp(value)) return true;
  if (value.length < 3 || isProseWord(value) || /[^ -~]|password|secret$/i.test(value)) return false;
  return quoted || isBareSetting(match);
}

/** A plain word is a value in a settings file or a table's row, a variable in code, and the start of a remark in prose. */
function isBareSetting({ before, after, groups }: Match): boolean {
  if (DECLARATION.test(before)) return false;
  return groups.sign === '=' ? !/^[,)]/.test(after) : /^\.?\s*(?:#|$|\| [^|:]+: )/.test(after);
}

const assignment = detector(NAME + SIGN + VALUE, 'i', judge);

const xmlElement = detector(
  String.raw`<(?<word>password|secret|token|api-?key)>(?<value>[^<\s]{1,400})</`,
  'i',
  ({ value, groups }) => (isStandIn(value) ? undefined : kindOfName(groups.word ?? '')),
);

/** Kubernetes and many APIs put the name and the value under two keys. */
const namedValue = detector(
  String.raw`(?:name|key)"?[:=] ?"?\w{0,60}(?<word>password|secret|token|api_?key)"?,?\s{1,40}"?value"?[:=] ?${VALUE}`,
  'i',
  ({ value, groups }) => (isStandIn(value) ? undefined : kindOfName(groups.word ?? '')),
);

/** Environment variables, code, JSON, YAML, INI, XML, headers and query strings. */
export const assignments: Detector = cuedBy(new RegExp(SECRET_WORD, 'i'), [
  assignment,
  xmlElement,
  namedValue,
]);
