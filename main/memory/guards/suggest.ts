// The guard that a rule in plain words calls for. It is only ever offered, and no model is asked.
import { relative, resolve, sep } from 'node:path';
import type { GuardedCall, GuardRule } from '../../../shared/guard.ts';
import { assertsNothing, soundsLasting, soundsOneOff } from '../text/cues.ts';
import { type Sides, sidesOf, termsOf } from './bans.ts';
import { argumentsOf, familyOf, isSubcommand, runs, wordsOf } from './commands.ts';
import { readGuard } from './fields.ts';
import { invocationsOf } from './invocations.ts';
import { stops } from './match.ts';

/** Programs that do one job, so that asking for one of them corrects the use of another. */
const RIVALS = ['pip uv poetry pipenv pdm conda', 'npm pnpm yarn bun', 'docker podman', 'jest vitest'].map(
  (names) => names.split(' '),
);
/** Words that are a program wherever they stand. `make` and `go` are not among them. */
const PROGRAMS = new Set([
  ...RIVALS.flat(),
  ...'git gh npx python sudo rm sed curl wget brew apt cargo kubectl helm terraform chmod psql'.split(' '),
]);
const SUBCOMMANDS =
  /^(install|ci|uninstall|add|remove|update|upgrade|publish|push|pull|commit|merge|rebase|reset|stash|checkout|clean|tag|run|test|build|apply|destroy|delete|compose|down|prune|system|pr)$/;
const RUNS = /\b(?:run|running|execute|invoke)\b|运行|执行/i;
const EDITS =
  /\b(?:edit|touch|modif|chang|alter|overwrit|rewrit|writ\w+ (?:to|in)|read-only|off[- ]limits)|改|动/i;
const LOOKS_LIKE_CODE = /^(?!e\.g|i\.e|\d|[A-Z]\w+\.js$)(?:\w+(?:\.\w+)+|[\w.]+\(\)?|@[\w-]+)$/;
const LOOKS_LIKE_PATH = /^(?!and\/or)\S*[/*]|^[\w.-]*\.[a-z]{1,5}$/;
/** "No global state in python" does not ban python. */
const NAMES_A_PLACE = /\b(?:in|on|to|for|from|(?<!instead )of)$/i;
/** What comes before code that is itself banned. "Don't put tests in index.ts" only names a place. */
const ENDS_IN_USE =
  /(?:^|\b(?:us(?:e|ing)|import\w*|call\w*|leave|add\w*|write|commit|not|no|never|avoid|of|than|over)(?: (?:the|any|a))? |[用要写入] ?)`?$/i;
/** After a command, "in this repo" leaves the ban whole. "To main" and "in production" do not. */
const NARROWS_NOTHING =
  /^(?:$|(?:here|for|or|at all|ever|again|any\w*|directly|instead|yourself|without|unless|please|commands?|to (?:install|add|run|manage)|(?:in|on) (?:this|our|any|the (?:project|repo\w*)))\b)/i;
/** Such a reason is about how things stand at this call: "wrong directory", "I already ran it". */
const OF_THE_MOMENT = /\b(?:wrong|already|today|first|no need)\b|已经/i;

/** With the call that was corrected, only a guard that stops this very call is returned. */
export async function suggestGuard(
  rule: string,
  corrected: GuardedCall | undefined,
  folder: string,
): Promise<GuardRule | undefined> {
  const isPassing = soundsOneOff(rule) || (corrected && OF_THE_MOMENT.test(rule) && !soundsLasting(rule));
  if (isPassing || assertsNothing(rule) || /\bexcept\b/i.test(rule)) return undefined;
  const sides = sidesOf(rule);
  const candidates = [
    ...(corrected ? await fromCall(corrected, sides, folder) : []),
    ...sides.banned.flatMap(fromWords),
  ];
  for (const candidate of candidates) {
    const isSound = readGuard(candidate).guard && !stopsWhatIsWanted(candidate, sides);
    if (isSound && (!corrected || (await stops(candidate, corrected, folder)))) return candidate;
  }
  return undefined;
}

/** "Never python, use python3" must not become a guard that stops both. */
function stopsWhatIsWanted({ command, text }: GuardRule, { wanted }: Sides): boolean {
  return wanted.some((part) => {
    if (text) return part.includes(text);
    const terms = termsOf(part);
    // In "use uv pip install", pip is no program.
    const first = terms.findIndex((term) => PROGRAMS.has(familyOf(term)));
    const asked = first < 0 ? wordsOf(/`(.+?)`/.exec(part)?.[1] ?? '') : terms.slice(first);
    return command !== undefined && runs(asked, wordsOf(command));
  });
}

/** The call tells how the banned thing is spelled: "no force pushing" and `git push -f` give `git push --force`. */
async function fromCall(call: GuardedCall, { banned, wanted }: Sides, folder: string): Promise<GuardRule[]> {
  const terms = termsOf(banned.join(' ').toLowerCase());
  const said = [...terms, ...terms.flatMap((term) => term.split('-'))];
  const stems = new Set([...said, ...said.map((term) => term.replace(/(ing|ly|e?s)$/, ''))]);
  const isSaid = (word: string): boolean =>
    [word, word.replace(/^--/, '')].some((each) => stems.has(each.toLowerCase()));
  if ('path' in call) {
    const folders = relative(folder, resolve(folder, call.path)).split(sep).slice(0, -1);
    const at = EDITS.test(banned.join(' ')) ? folders.findIndex(isSaid) : -1;
    return at < 0 ? [] : [{ files: `${folders.slice(0, at + 1).join('/')}/**` }];
  }
  const preferred = termsOf(wanted.join(' ').toLowerCase());
  const invocations = await invocationsOf(call.command);
  const programs = invocations.filter(([name = ''], at) => !isPackageScript(name, invocations[at - 1]));
  return programs.reverse().flatMap(([program, ...args]) => {
    const family = familyOf(program);
    // The module that it runs is listed as a program of its own.
    if (family === 'python' && args.includes('-m')) return [];
    const { options, operands } = argumentsOf(family, args);
    const words = operands.map(({ word }) => word);
    const subcommand = words.find((word, at) => SUBCOMMANDS.test(word) || (at === 0 && isSaid(word)));
    const isRivalled = RIVALS.some(
      (names) => names.includes(family) && names.some((name) => name !== family && preferred.includes(name)),
    );
    const lead = subcommand && isSubcommand(family, subcommand) ? [family, subcommand] : [family];
    if (subcommand === 'compose') lead.push(...words.filter((word) => SUBCOMMANDS.test(word)).slice(1, 2));
    const clusters = args.filter((word) => /^-\w+$/.test(word) && !options.has(word));
    const details = [...words, ...options, ...clusters].filter(
      (word) => isSaid(word) && !lead.includes(word),
    );
    // "Never commit" bans the subcommand, and "never commit secrets" does not.
    const named = lead.findLast(isSaid);
    const isBanned = details.some((word) => named || word.startsWith('-')) || (named && endsAt(terms, named));
    return isRivalled || isBanned ? { command: [...lead, ...details].join(' ') } : [];
  });
}

/** The `build` of `yarn build` could be a program, but a guard reads better with its runner. */
function isPackageScript(name: string, [runner, ...args]: string[] = []): boolean {
  const before = args.slice(0, args.indexOf(name) + 1);
  const isRun = before.length > 0 && !before.some((word) => /^(exec|dlx|x)$/.test(word));
  return isRun && /^(pnpm|yarn|bun)$/.test(familyOf(runner)) && !PROGRAMS.has(name);
}

function fromWords(ban: string): GuardRule[] {
  const terms = termsOf(ban);
  const named = [...ban.matchAll(/`([^`]+)`/g)].map(([, code = '']) => code);
  const path = [...named, ...terms].findLast((term) => LOOKS_LIKE_PATH.test(term) && term !== named[0]);
  const first = terms.findIndex((term) => PROGRAMS.has(familyOf(term)));
  const [code = terms.find((term) => LOOKS_LIKE_CODE.test(term))] = named;

  if (EDITS.test(ban.replace(/`[^`]+`/g, ''))) {
    const files = [...named, ...terms].find((term) => LOOKS_LIKE_PATH.test(term));
    return files ? [{ files: files.replace(/\/$/, '/**') }] : [];
  }
  if (named[0] && (RUNS.test(ban) || PROGRAMS.has(familyOf(wordsOf(named[0])[0]))))
    return [{ command: named[0] }];
  if (/\bforce[- ]push/i.test(ban)) return [{ command: 'git push --force' }];
  if (first >= 0 && !named[0])
    return NAMES_A_PLACE.test(terms.slice(0, first).join(' ')) ? [] : commandAt(terms.slice(first));
  if (!code || code.startsWith('--') || !ENDS_IN_USE.test(ban.slice(0, ban.indexOf(code)))) return [];
  const place =
    path !== code && /\bin\b/.test(ban) && path?.includes('/') ? path.replace(/\/$/, '/**') : undefined;
  return [{ text: code.replace(/\(\)$/, '('), ...(place && { files: place }) }];
}

/** The program, with the subcommands and options that follow it in the sentence. */
function commandAt([program = '', ...rest]: string[]): GuardRule[] {
  const end = rest.findIndex((term) => !SUBCOMMANDS.test(term) && !/^(?:--?\w|\.$)/.test(term));
  const words = end < 0 ? rest : rest.slice(0, end);
  // "Never put secrets in git" and "no docker volumes" ban a use of the program, and not the program.
  const isWholeBan =
    (words.length > 0 || familyOf(program) !== 'git') &&
    NARROWS_NOTHING.test(rest.slice(words.length).join(' '));
  return isWholeBan ? [{ command: [program.toLowerCase(), ...words].join(' ') }] : [];
}

/** Whether nothing follows the word that would narrow the ban on it. */
function endsAt(terms: string[], word: string): boolean {
  return NARROWS_NOTHING.test(terms.slice(terms.findIndex((term) => term.startsWith(word)) + 1).join(' '));
}
