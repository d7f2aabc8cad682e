import { assignments } from './secrets/assignments.ts';
import { commandLines } from './secrets/command-lines.ts';
import type { Detector, Finding } from './secrets/detector.ts';
import { privateKeys } from './secrets/private-keys.ts';
import { sentences } from './secrets/sentences.ts';
import { tables } from './secrets/tables.ts';
import { tokenFormats } from './secrets/token-formats.ts';

export const REDACTED = '[redacted]';

const DETECTORS: Detector[] = [privateKeys, tokenFormats, commandLines, assignments, sentences, tables];

/** Taking one value out can bring a name and another value together, so redaction repeats. */
const MAX_PASSES = 4;

/** The kind of secret that the text holds, such as "a password". Never the value. */
export function findSecret(text: string): string | undefined {
  for (const detect of DETECTORS) {
    for (const finding of detect(text)) return finding.kind;
  }
  return undefined;
}

/** The text with the value of each secret replaced. `findSecret` finds nothing in the result. */
export function redactSecrets(text: string): string {
  let current = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const findings = DETECTORS.flatMap((detect) => [...detect(current)]);
    if (findings.length === 0) return current;
    current = withoutFindings(current, findings);
  }
  return REDACTED;
}

function withoutFindings(text: string, findings: Finding[]): string {
  let result = '';
  let position = 0;
  for (const { start, end } of findings.sort((a, b) => a.start - b.start)) {
    if (start >= position) result += text.slice(position, start) + REDACTED;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}

const TEMPLATE_FILE = /[._-](?:example|sample|template|dist|defaults?|pub)(?:\.\w+)?$|\.d\.ts$/;
const SECRET_FILES = [
  /(?:^|\/)\.env(?:rc)?(?:[._-][^/]*)?$/,
  /\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|tfvars\.json|tfstate\.backup)$/,
  /(?:^|\/)id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*$/,
  /(?:^|\/)(?:[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf|dev\.vars|vault-token))$/,
  /(?:^|[/.])(?:secrets?|credentials)(?:\.[\w-]+)?\.(?:json|ya?ml|toml|ini|txt|xml|properties|conf|csv)$/,
  /(?:^|\/)(?:credentials|\.secrets?|kubeconfig|\.kube\/config|\.docker\/config\.json)$/,
  /(?:^|\/)(?:service[_-]?account|client_secret)[^/]*\.json$/,
  /(?:^|\/)\.(?:ssh|gnupg|secrets)\//,
];

/** Whether a file of this name exists to hold secrets. Templates such as `.env.example` do not. */
export function isSecretFile(path: string): boolean {
  const name = path.replaceAll('\\', '/').toLowerCase();
  return !TEMPLATE_FILE.test(name) && SECRET_FILES.some((pattern) => pattern.test(name));
}
