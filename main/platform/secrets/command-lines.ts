import { cuedBy, type Detector, detector, type Match } from './detector.ts';
import { isProseWord, isStandIn, kindOfName, VALUE } from './values.ts';

const ARGUMENTS = String.raw`\b[^\n|;&]{0,200}?\s`;

function passwordUnlessStandIn({ value }: Match): string | undefined {
  return isStandIn(value) || value.startsWith('-') ? undefined : 'a password';
}

const longFlag = detector(
  String.raw`(?<![\w-])--?(?<name>(?:[a-z]{1,20}-){0,3}(?:password|passwd|passphrase|pass|token|secret|(?:api|access|secret|auth)-?key)|(?:store|key|require)pass)(?<sign>=|[ \t]{1,4})(?!-)${VALUE}`,
  'i',
  ({ value, quoted, groups: { name = '', sign } }) => {
    if (isStandIn(value) || /^(?:no|ask|with|skip|show|max|page|next)-/.test(name)) return undefined;
    const spokenOf =
      !quoted &&
      sign !== '=' &&
      (((value.length > 2 || !/\d/.test(value)) && isProseWord(value)) ||
        (/^(?:flag|option|arg\w*|\w+[^s]s)$/.test(value) && !/\d/.test(value)));
    return spokenOf ? undefined : kindOfName(name);
  },
);

/** Short flags mean a password only to the programs that define them so. */
const PROGRAM_FLAGS = [
  `(?:mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?|7za?)${ARGUMENTS}-p`,
  String.raw`(?:sshpass|(?:docker|podman|az|oc|cf|helm registry) login|mongo(?:sh|dump|restore|export|import)?)${ARGUMENTS}-p[ \t]?`,
  `redis-cli${ARGUMENTS}-a `,
  String.raw`vault login (?=\S{20})`,
  `(?:sqlcmd|zip|unzip|mosquitto_[ps]ub)${ARGUMENTS}-P ?`,
  `ldap(?:search|add|modify)${ARGUMENTS}-w `,
  `openssl${ARGUMENTS}-pass(?:in|out)? pass:`,
  String.raw`(?:curl|https?)${ARGUMENTS}(?:-u|-U|-a|--user|--proxy-user|--auth)[ =]?["']?[^\s:"']{0,100}:(?!//)`,
  String.raw`(?:config(?:ure)? set|secret set)${ARGUMENTS}\S{0,80}(?:[Tt]oken|TOKEN|password|PASSWORD|secret|SECRET|_key|_KEY) (?:--body |-b )?`,
  String.raw`machine \S{1,100}\s{1,20}login \S{1,100}\s{1,20}password `,
  `(?:IDENTIFIED|identified) (?:(?:WITH|with) \\w{1,40} )?(?:BY|by) (?=["'])`,
];

const programFlag = detector(String.raw`\b(?:${PROGRAM_FLAGS.join('|')})${VALUE}`, '', passwordUnlessStandIn);

const pipedPassword = detector(
  String.raw`\becho (?:-n )?${VALUE} ?\| ?(?:sudo -S|[^\n|]{0,120}--(?:password-stdin|with-token))`,
  '',
  passwordUnlessStandIn,
);

const FLAG_OR_VERB = /\B-|login|set\b|identified/i;

export const commandLines: Detector = cuedBy(FLAG_OR_VERB, [longFlag, programFlag, pipedPassword]);
