import { programIndex, programName, programOf, type Segment } from './command-syntax.ts';

/** In the order that they matter to someone who is new to a project. */
export const PURPOSES = ['test', 'build', 'typecheck', 'lint', 'format', 'install'] as const;
export type Purpose = (typeof PURPOSES)[number];

const set = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/));

const LOOKING =
  set(`ls ll dir cat type head tail less more wc pwd cd pushd popd echo printf which where whoami
  grep egrep rg ag fd tree stat file du df date true false test [ sleep diff cmp sort uniq cut tr nl jq ps uname
  printenv export set source . clear basename dirname realpath readlink od xxd hexdump man id exit command
  findstr get-content get-childitem select-string`);
const CHORES =
  set(`git gh rm rmdir del mkdir touch cp mv ln chmod chown sed awk find xargs tee patch kill pkill
  killall curl wget tar zip unzip open lsof perl for while if do done then else fi`);
const GIT_LOOKING = set('status diff log show blame branch grep ls-files rev-parse remote add fetch');

/** Programs that do one thing, whatever follows. */
const TOOLS: Record<Purpose, ReadonlySet<string>> = {
  test: set(
    'pytest py.test unittest vitest jest mocha ava tap rspec phpunit pest tox nox ctest bats nextest',
  ),
  build: set('webpack rollup esbuild ninja msbuild xcodebuild'),
  typecheck: set('tsc vue-tsc mypy pyright'),
  lint: set('eslint oxlint flake8 pylint rubocop golangci-lint shellcheck stylelint staticcheck'),
  format: set('prettier black isort gofmt goimports rustfmt clang-format'),
  install: new Set(),
};

/** Programs whose subcommand, script or target says what they do. */
const RUNNERS =
  set(`npm pnpm yarn bun deno npx pnpx bunx node tsx python python2 python3 py uv uvx poetry pipenv pdm
  hatch pip pip3 cargo go make gmake just task rake bundle rails mvn mvnw gradle gradlew dotnet mix swift zig sbt
  composer php ruby sh bash zsh bazel cmake nx turbo vite next ng playwright biome ruff flutter dart stack cabal
  docker docker-compose mise`);

/** Their arguments name packages, so `npm add jest` is no test run. */
const PACKAGE_CHORES = set('add remove rm uninstall update upgrade view info show why ls list get init new');

const NAMES: [Purpose, RegExp][] = [
  ['test', /^(--|(run|unit|e2e|integration)[-_:]?)?(tests?|specs?|e2e)([-_:.].*)?$|[.:_-]tests?(\.\w+)?$/],
  ['typecheck', /^(type-?check|check[-:]types|types)([-_:.].*)?$/],
  ['lint', /^(lint|clippy|vet|check|verify)([-_:.].*)?$/],
  ['format', /^(format|fmt)([-_:.].*)?$/],
  ['build', /^(--)?(build|compile|assemble)([-_:.].*)?$/],
  ['install', /^(install|i|ci|sync)$/],
];

/** What a simple command is for, and which of its words says so. */
export function purposeOf({ words }: Segment): { purpose: Purpose; at: number } | undefined {
  const start = programIndex(words);
  const program = programName(words[start]).replace(/^(python\d)\.\d+$/, '$1');
  const isRunner = RUNNERS.has(program);
  const isScript = /[\\/]|\.(sh|ps1)$/.test(words[start] ?? '');
  if (/^g?make$/.test(program) && words.slice(start + 1).every((word) => /^-j\d*$/.test(word))) {
    return { purpose: 'build', at: start };
  }
  const end = Math.min(words.length, start + (isRunner ? 7 : 1));
  for (let at = start; at < end; at++) {
    const name = programName(words[at]);
    if (at > start && PACKAGE_CHORES.has(name)) return undefined;
    const purpose =
      PURPOSES.find((each) => TOOLS[each].has(name)) ??
      (at > start || isScript ? NAMES.find(([, pattern]) => pattern.test(name))?.[0] : undefined);
    if (purpose === 'install' && namesPackages(words.slice(at + 1))) return undefined;
    if (purpose) return { purpose, at };
  }
  return undefined;
}

function namesPackages(args: readonly string[]): boolean {
  return args.some((word) => !/^(-|\.)|\.txt$/.test(word));
}

/** It changes no file that a person edits. */
export function onlyLooks(segment: Segment): boolean {
  const { words } = segment;
  if (words.some((word) => /^[\d&]?>/.test(word))) return false;
  const program = programOf(segment);
  if (program === 'git') return GIT_LOOKING.has(words[programIndex(words) + 1] ?? '');
  return program === '' || LOOKING.has(program);
}

/** It would be the same in any project, so it says nothing about this one. */
export function isNoise(segment: Segment): boolean {
  const program = programOf(segment);
  const args = segment.words.slice(programIndex(segment.words) + 1);
  const asksAboutItself =
    args.some((word) => /^--(version|help)$/.test(word)) || /^(-h|version|help)$/.test(args.join(' '));
  const isInterpreter = /^(node|python[\d.]*|ruby|php|bash|sh|zsh)$/.test(program);
  const isSnippet = isInterpreter && args.slice(0, 2).some((word) => /^(-[ecpv]|--eval|-)$/i.test(word));
  return program === '' || LOOKING.has(program) || CHORES.has(program) || asksAboutItself || isSnippet;
}

/** The program and its subcommand, as `git push` or `npm run deploy`. */
export function actionOf(segment: Segment): string {
  const program = programOf(segment);
  const args = segment.words.slice(programIndex(segment.words) + 1);
  const hasSubcommands =
    RUNNERS.has(program) || /^(git|gh|kubectl|terraform|helm|aws|gcloud|brew|apt(-get)?)$/.test(program);
  const length = !hasSubcommands ? 0 : /^(run|exec|compose|-m)$/.test(args[0] ?? '') ? 2 : 1;
  return [program, ...args.slice(0, length)].join(' ');
}
