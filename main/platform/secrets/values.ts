const QUOTED = String.raw`"(?:[^"\\\n]|\\.){0,4000}"|'[^'\n]{0,4000}'|\x60[^\x60\n]{0,4000}\x60|[“‘「][^”’」\n]{0,200}[”’」]`;
const BARE_CHARACTER = String.raw`[^\s"'\x60\u3000-\u9fff\uff00-\uffef“”]`;
/** A quoted string, or a run of characters that leaves closing punctuation to the sentence. */
export const VALUE = `(?<value>${QUOTED}|["']?${BARE_CHARACTER}{1,4000}(?<![.,;:?)}]))`;

const VARIABLE =
  /^\\?(?:\$[{(]|\$(?:env:)?[A-Z_][A-Z\d_]*\b|\$[a-z_][A-Za-z_]*\b|\$\d?$|%\w+%|%[s(]|[#@]?\{|<|!\w+$)/;
const LOOKUP =
  /^(?:process\.env|import\.meta|os\.|System\.|Deno\.|ENV\[|env[.:(]|secrets\.|vault:|op:\/\/|arn:)/;
const VARIABLE_NAME = /^[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+(?:_\d\d?)?$/;
const LOCATION =
  /^(?:[a-z]+:\/\/|(?:~|\.\.?)\/|\/[a-z._-]+(?:\/|$)|[A-Z]:\\|\.env)|\.(?:pem|key|json|txt|ya?ml|env)$/;
const MASK = /^\[(?:redacted|hidden|filtered|masked)|^[^\p{L}\p{N}]*$|^x{3,}$|x{6}|\*{3}|\.{3}|…/iu;
const PLACEHOLDER =
  /^(?:your[\w-]*|(?:my|the|some|a)?[_-]?(?:password|passwd|pass|pwd?|token|secret|(?:api)?[_-]?key)(?:[_-]here)?|placeholder|redacted|example|dummy|todo|tbd)$/i;
const LITERAL_OR_TYPE =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|string|str|bytes|text|number|int|bool|boolean|any|unknown|object|varchar|secretstr|await|new|async|function|lambda|typeof|include|omit|same-origin|inherit|write|read)$/i;
/** `[YOUR-PASSWORD]`, `[db password]` or `__TOKEN__`: words in a frame that says "fill this in". */
const FRAMED_BLANK = /^(?:[[(]|__)[a-z _-]*(?:pass|pwd|token|secret|key|your|value|here)[a-z _-]*[\])]?$/i;
/** `ACCESS-TOKEN`, `insert-token-here`, or a key's prefix alone, as in `sk-...`. */
const WORDED_BLANK =
  /^(?:[A-Z]+-)+(?:PASSWORD|TOKEN|SECRET|KEY)$|^(?:[a-z]+[_-])+here$|^(?:[a-z]{2,4}[_-]){1,2}$/;
/** Nothing but the syntax of a regular expression, as in `\K.*` or `([^&]+)`. */
const SEARCH_PATTERN =
  /^(?=.*[*+{\\^])(?:\\[KSsWwdb1-9()]|\[(?:\^[^\]]{0,9}|(?:\w-\w|[_-]){1,9})(?:\]|$)|\{[\d,]{1,9}\}?|[.*+?()^$|/]){1,40}[gp]?$/;
/** The rest of `s/TOKEN=.*…` or `s/TOKEN=//p`. A value in its replacement is found by its own name. */
const SUBSTITUTION = /^\.[*+]\$?[/|#]\w{1,40}=|^([/|#])\1[gp]?$/;
/** In `access_token=TOKEN&page=2`, the value ends where the next parameter begins. */
const NEXT_PARAMETERS = /&[a-z_][\w-]*=.*$/i;
const STAND_INS = [
  VARIABLE,
  LOOKUP,
  VARIABLE_NAME,
  LOCATION,
  MASK,
  PLACEHOLDER,
  FRAMED_BLANK,
  WORDED_BLANK,
  SEARCH_PATTERN,
  SUBSTITUTION,
  LITERAL_OR_TYPE,
];

/** A name for a secret, the place where one is kept, a blank for one, or a pattern that finds one. */
export function isStandIn(value: string): boolean {
  const first = value.replace(NEXT_PARAMETERS, '');
  return (
    STAND_INS.some((pattern) => pattern.test(value)) || PLACEHOLDER.test(first) || VARIABLE_NAME.test(first)
  );
}

/** `daily_quote_table_1` or `shop-tls-2027`: words, short numbers and dates, as people name things. */
export function isWordLike(value: string): boolean {
  const parts = value.split(/[_./-]/);
  const words = parts.filter((part) => /^[a-z]{2,14}\d{0,2}$/.test(part));
  const numbers = parts.filter((part) => /^(?:[a-z]?\d{1,4}[a-z]?|20\d{4,6})$/.test(part));
  return (
    words.length >= 2 && words.length >= numbers.length && words.length + numbers.length === parts.length
  );
}

/** Where secrets are objects with names, "the secret" is such an object, and what follows is its name. */
const NAMED_SECRET =
  /(?:(?:kubernetes|k8s|openshift|helm|docker|swarm|podman|tls|sealed|external|existing|pull|actions|vault|manager|aws|gcp)[ _.-]?|\b(?:in|from) the |\bkubectl (?:[\w=-]+ ){1,5}|\bname of (?:[\w-]+ ){1,3})secret$/i;

/** `introduction` is the text up to and including the word for a secret. */
export function isNameOfSecret(introduction: string, value: string): boolean {
  return NAMED_SECRET.test(introduction) && isWordLike(value);
}

const EXPRESSION = /^[&*!(]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*(?:[([<]|$)/;
const IDENTIFIER = /^_*[A-Za-z][a-z]+(?:(?:[A-Z]|_[a-z])[a-z]+)+$|^_*[a-z]+(?:_[a-z]+)+$/;

/** A call, a member or a variable of several words. */
export function isCode(value: string): boolean {
  if (IDENTIFIER.test(value) || /^[([]|^\/[#[(^\\]|^\*+[a-z]+\*+$|\]\(/.test(value)) return true;
  const head = EXPRESSION.exec(value)?.[0] ?? '';
  return /[([<]$/.test(head) || (/\.|->|::/.test(head) && !/\d{2}|\d$|\d[A-Za-z]+\d/.test(head));
}

const TECHNICAL_TERM =
  /^(?:(?:sha|aes|rsa|hs|rs|es|md|utf|base|argon|pbkdf|ed|oauth|uuid|v|u|i|int|uint|p|x)[-v]?\d+(?:id|-\w+)*|\d+(?:[-–]\d+|\+|-?(?:bits?|bytes?|chars?|characters?|digits?|[smhd]|min))|1password|2fa|auth0|k8s|s3|\d{4}-\d\d-\d\d)(?:-[a-z]+)?$/i;

/** Not a word of any language: it has digits or symbols among its letters. */
export function looksMadeUp(value: string): boolean {
  if (value.length < 4 || /\s/.test(value) || TECHNICAL_TERM.test(value)) return false;
  return /\d|[@#$%^&*+=!~]./.test(value) || /[a-z][A-Z]{2}.*[a-z][A-Z]/.test(value);
}

/** Long and mixed enough to have come from a generator. */
export function looksGenerated(value: string, minLength: number): boolean {
  if (value.length < minLength || !looksMadeUp(value)) return false;
  return /[A-Za-z]/.test(value) || value.length >= 12;
}

/** Too long for a word or for the name of a thing, though it may be letters only. */
export function looksOpaque(value: string): boolean {
  if (/^[a-z]{20,}$|^[A-Z]{20,}$|^[a-z]{2,}secret[a-z]*$/.test(value)) return true;
  const words = value.split('-');
  return (
    value.length >= 16 &&
    words.length >= 3 &&
    words.every((word) => /^[a-z]+$/i.test(word)) &&
    !DESCRIPTIVE.test(value)
  );
}

const DESCRIPTIVE = /(?:ed|ing|only|specific|time|use)$|^(?:per|one|read|non)-/i;

const FUNCTION_WORD =
  /^(?:a|an|the|in|on|at|of|to|for|from|by|with|as|and|or|not|no|is|are|be|must|should|can|will|it|its|this|that|there|here|what|which|where|when|if|my|our|your|their|his|her|only|also|always|never|still|just|now|too|very|so|all|any|per|via|under|inside|please|see|ask|use|enter|same|one|at-least|chars?|characters?|long|minimum|maximum|min|max)$/i;
const PREDICATE =
  /(?:[a-z]{2}ed|[a-z]{3}ing|[ai]ble|[a-z]{3}ly|less|[a-z]{2}ive)$|^(?:wrong|right|(?:in)?correct|(?:in)?valid|empty|blank|weak|strong|short|good|bad|fine|ok|okay|old|stale|gone|lost|set|unset|reset|sent|kept|shown|hidden|given|taken|known|written|forgotten|broken|stolen|optional|mandatory|necessary|random|unique|safe|unsafe|(?:in)?secure|private|public|different|identical|temporary|permanent|simple|complex|plain|plaintext|cleartext|present|absent|ready|below|above|elsewhere|somewhere|bcrypt|scrypt|default|field|input|important|confidential|(?:case|read|write|one|single|auto|per|non|user)-\w+)$/i;

/** A word that says something about a password, where one might have stood. */
export function isProseWord(word: string): boolean {
  return FUNCTION_WORD.test(word) || PREDICATE.test(word) || TECHNICAL_TERM.test(word);
}

/** Several words with no grammar between them, as in a passphrase. */
export function isWordSalad(text: string): boolean {
  const words = text.trim().split(/\s+/);
  const grammatical = words.some((word) => FUNCTION_WORD.test(word) || /(?:ed|ing|ly)$/.test(word));
  return words.length >= 3 && words.length <= 12 && !grammatical;
}

export function kindOfName(name: string): string {
  if (/pass|pw|pin\b|密码|密碼|口令/i.test(name)) return 'a password';
  if (/token|令牌/i.test(name)) return 'a token';
  return /key|钥|鑰/i.test(name) ? 'a key' : 'a secret';
}
