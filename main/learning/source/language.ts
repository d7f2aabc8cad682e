export const LANGUAGES = ['TypeScript', 'JavaScript', 'Python', 'Go', 'Rust'] as const;
export type Language = (typeof LANGUAGES)[number];

const BY_EXTENSION: Record<string, Language> = {
  '.ts': 'TypeScript',
  '.tsx': 'TypeScript',
  '.mts': 'TypeScript',
  '.cts': 'TypeScript',
  '.js': 'JavaScript',
  '.jsx': 'JavaScript',
  '.mjs': 'JavaScript',
  '.cjs': 'JavaScript',
  '.py': 'Python',
  '.go': 'Go',
  '.rs': 'Rust',
};

export const SOURCE_EXTENSIONS = Object.keys(BY_EXTENSION);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION[path.slice(path.lastIndexOf('.'))];
}

/** TypeScript and JavaScript files import one another, so they count as one. */
export function familyOf(language: Language): Exclude<Language, 'TypeScript'> {
  return language === 'TypeScript' ? 'JavaScript' : language;
}

const TEST_FOLDER =
  /(^|\/)(_*tests?_*|testing|test[-_]?(data|utils?|helpers?|support|lib)|specs?|e2e|_*(mocks?|fixtures?)_*|examples?|bench(es|marks?)?)\//i;
const TEST_FILE =
  /(^|\/)(test[-_][^/]*|tests?|testing|test_?utils?|conftest|[^/]*[._-](tests?|spec|stories|bench))\.\w+$/i;

/** Tests and what surrounds them have habits of their own. */
export function isTestCode(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path);
}
