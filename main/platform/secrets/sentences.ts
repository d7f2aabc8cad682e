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

const NOUN =
  '(?<![a-z])(?<noun>pass(?:word|wd|phrase|code)|pwd?|pass|pin(?: code)?|token|secret|(?:api[ _-]?)?key|credentials?|creds|login|(?:backup|recovery|access) code)';
const OWNER = String.raw`(?: (?:for|of|to|on|in|at|from|we|I|you)(?: [^\s,;]{1,60}){1,6}?)?`;
const COPULA = String.raw`(?:(?: (?:is|was|are|will be|should be|has been|remains)|['’]s(?: been)?)(?: (?:now|still|just|currently|always|actually|simply))?(?: (?:set|changed|reset|rotated) to)?:?| (?:(?:changed|reset|rotated) )?to| ?[:=]| (?:[-–—→]|[-=]>))\s{1,4}`;

const CHINESE_NOUN =
  '(?<noun>密码|密碼|口令|パスワード|密钥|秘钥|私钥|密鑰|令牌|凭证|token|secret|key|password)';
const CHINESE_COPULA =
  '(?<copula> ?(?:现在|已经|已|就|都|还|默认|统一|我们?|被){0,2}(?:[是为為用は]|[改换设](?:置)?[成为]了?)[:：]?|[:：=])? ?';

const CREDENTIAL_KEY =
  /(?:api|access|secret|private|signing|encryption|master|licen[cs]e|deploy|admin|wi-?fi|auth|service|app)[ _-]?key$/i;
const HARMLESS =
  /(?:(?:primary|foreign|cache|sort|partition|public|idempotency|unique|lookup|storage|project|issue|flag|translation|config|object|gpg|host) key|(?:design|colou?r|spacing|next|page|unexpected|first|last|stop) token|(?:first|second|next|last|to|will|should|must|tests?|they|we) (?:pass|pin))$/i;
const END_OF_CLAUSE = /^[.,;!)]*\s*$|^[.,;!] |^[。，；！]|^ (?:for|on|and|but|btw|now|if|please|so|then)\b/;

function isSecret({ value, quoted, before, after, groups }: Match, introduced: boolean): boolean {
  const noun = groups.noun ?? '';
  if (value.startsWith('-') || isStandIn(value) || HARMLESS.test(before + noun)) return false;
  if (isNameOfSecret(before + noun, value)) return false;
  if (/^pin/i.test(noun)) return introduced && /^\d{4,8}$/.test(value);
  if (/ code$/i.test(noun)) return introduced && value.length >= 6 && looksMadeUp(value);
  if (/^pass$/i.test(noun) && /\b(?:user(?:name)?|login):? \S+ ?[,/] $/i.test(before))
    return looksGenerated(value, 6);
  if (/^(?:login|cred)/i.test(noun)) return looksGenerated(value, 8) && /^[^:/]+[:/][^:/]+$/.test(value);
  if (/^key$/i.test(noun) && !CREDENTIAL_KEY.test(before + noun)) {
    return (
      looksGenerated(value, 16) &&
      !isCode(value) &&
      !/^[A-Za-z.]+\W*$/.test(value) &&
      !/[/:]|(?:[a-z]{3,}[_.-]){2}/.test(value)
    );
  }
  if (!/^(?:pass\w|密码|密碼|口令|パスワード)/i.test(noun))
    return (
      (looksGenerated(value, introduced ? 6 : 10) || (introduced && looksOpaque(value))) && !isCode(value)
    );
  if (looksMadeUp(value)) return quoted || !/^\w+(?:\.\w+)*\(/.test(value);
  if (quoted) return introduced || (!/\s/.test(value) && /(?:with|using) $/i.test(before));
  const word = value.replace(/!+$/, '');
  return introduced && word.length >= 3 && !isProseWord(word) && END_OF_CLAUSE.test(after);
}

function judge(match: Match, introduced: boolean): string | undefined {
  return isSecret(match, introduced) ? kindOfName(match.groups.noun ?? '') : undefined;
}

/** "The password for staging is …". After a mere sign or "to", a plain word is too often something else. */
const stated = detector(`${NOUN}${OWNER}(?<copula>${COPULA})${VALUE}`, 'i', (match) => {
  const byVerb = /\b(?:is|was|be|remains|set|changed|reset)\b|['’]s/i.test(match.groups.copula ?? '');
  const afterChange =
    / to\s/i.test(match.groups.copula ?? '') && /\b(?:(?:re)?set|changed?) /i.test(match.before);
  return judge(match, byVerb || afterChange);
});

/** "Log in with password …" */
const apposed = detector(`${NOUN} ${VALUE}`, 'i', (match) => judge(match, false));

/** "… is the password", "use … as the token" */
const reversed = detector(
  String.raw`(?<!\S)(?=\S{4,200} [ia]s )${VALUE} (?:is|as) (?:the|my|our|your)(?: [\w-]{1,20}){0,2}? ${NOUN}(?=[.,;!]|$| (?:for|to|of|on)\b)`,
  'im',
  (match) => judge(match, false),
);

/** Three words are as often a description: "twelve digits max". */
function isPassphrase(text: string): boolean {
  const words = text.split(' ');
  return isWordSalad(text) && (words.length > 3 || !words.some(isProseWord));
}

const passphrase = detector(
  `pass(?:word|phrase)${OWNER} is (?<value>[a-z]{2,15}(?: [a-z]{2,15}){2,7})(?=[.,;]|$)`,
  'im',
  ({ value }) => (isPassphrase(value) ? 'a password' : undefined),
);

/** "Log in as admin / …" */
const pair = detector(
  String.raw`(?:\b(?:(?:log|sign) ?in|credentials|creds|account)\b|账号|帐号)[^\n/]{0,50}? / ${VALUE}`,
  'i',
  ({ value }) => (looksGenerated(value, 6) && !isStandIn(value) ? 'a password' : undefined),
);

const statedInChinese = detector(CHINESE_NOUN + CHINESE_COPULA + VALUE, 'i', (match) => {
  const { noun = '', copula = '' } = match.groups;
  if (/^[ -~]*$/.test(noun + copula)) return undefined;
  return judge(match, /[是为為成:：]/.test(copula));
});

const NOUN_OR_LOGIN =
  /pass|pw|pin|token|secret|key|cred|(?:backup|recovery|access) code|(?:log|sign) ?in|account|[^\0-\x7f]/i;

export const sentences: Detector = cuedBy(NOUN_OR_LOGIN, [
  stated,
  apposed,
  reversed,
  passphrase,
  pair,
  statedInChinese,
]);
