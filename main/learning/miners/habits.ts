import { groupBy } from '../../../shared/group-by.ts';
import { isTestCode } from '../source/language.ts';
import { type Finding, firstOfEach, type Miner, ofKind } from './finding.ts';
import { isPlainName } from './rule-words.ts';

const MIN_NAMES = 2;
const MAJORITY = 0.7;
const MIN_IMPORTERS = 3;
const MAX_LIBRARIES = 8;

/** One word fits both styles, and a capital marks a class or a component, so neither says anything. */
function styleOf(name: string): string | undefined {
  if (/^_*[a-z][a-z\d]*(_[a-z\d]+)+$/.test(name)) return 'snake_case';
  return /^_*[a-z][a-z\d]*[A-Z][a-zA-Z\d]*$/.test(name) ? 'camelCase' : undefined;
}

export const mineNaming: Miner = (observations) => {
  const edits = ofKind(observations, 'edit').filter(
    ({ functions, path }) => functions.length > 0 && !isTestCode(path),
  );
  return [...groupBy(edits, ({ language }) => language)].flatMap(([language, inLanguage]) => {
    const all = inLanguage.flatMap(({ day, path, functions }) =>
      functions.map((name) => ({ day, path, name })),
    );
    const styles = [
      ...groupBy(
        firstOfEach(all, ({ name }) => name),
        ({ name }) => styleOf(name),
      ),
    ];
    const total = styles.reduce((sum, [, names]) => sum + names.length, 0);
    return styles
      .filter(([, names]) => names.length >= MIN_NAMES)
      .map(
        ([style, names]): Finding => ({
          text: `Name ${language} functions in ${style}.`,
          verdict: names.length / total >= MAJORITY ? 'supported' : 'refuted',
          evidence: names.map(({ day, path, name }) => ({ day, text: `${path}: \`${name}\`` })),
        }),
      );
  });
};

export const mineLibraries: Miner = (observations) => {
  const imports = ofKind(observations, 'edit').flatMap(({ day, path, libraries }) =>
    libraries.map((name) => ({ day, path, name })),
  );
  const replaced = groupBy(ofKind(observations, 'correction'), ({ from }) => from);
  return [...groupBy(imports, ({ name }) => name)]
    .map(([name, seen]) => ({ name, seen: firstOfEach(seen, ({ path }) => path) }))
    .filter(({ name, seen }) => seen.length >= MIN_IMPORTERS && isPlainName(name))
    .sort((a, b) => b.seen.length - a.seen.length)
    .slice(0, MAX_LIBRARIES)
    .map(({ name, seen }) => ({
      text: `Prefer the \`${name}\` library to adding another for the same job.`,
      // The agent's habit is no preference when the user takes it out again.
      verdict: replaced.has(name) ? 'refuted' : 'supported',
      evidence: seen.map(({ day, path }) => ({ day, text: `${path}: imports \`${name}\`` })),
    }));
};
