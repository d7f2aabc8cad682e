// A rule reaches the system prompt, maybe with nobody having read it. So what a repository gives to one must be
// too plain to end its code span, and too short to be a sentence.

const MAX_NAME_WORDS = 5;
const MAX_PLAIN_RUN = 5;

function wordCount(text: string): number {
  return text.match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}{1,2}/gu)?.length ?? 0;
}

/** An identifier, with its dots, or a package's name. */
export function isPlainName(name: string): boolean {
  return (
    /^[\p{L}\p{N}_$@.:/-]{1,50}$/u.test(name) &&
    wordCount(name.replace(/^[\w.]+\.\w+\//, '')) <= MAX_NAME_WORDS
  );
}

export function isPlainPath(path: string): boolean {
  const isPlainPart = (part: string): boolean => wordCount(part.replace(/\.\w{1,4}$/, '')) <= MAX_NAME_WORDS;
  return (
    /^[\p{L}\p{N}_$@.+/[\]-]{1,100}$/u.test(path) &&
    wordCount(path) <= 10 &&
    path.split('/').every(isPlainPart)
  );
}

export function isPlainCommand(command: string): boolean {
  const words = command.split(' ');
  const sentence = new RegExp(`(^| )([a-z]+[,.:]? ){${MAX_PLAIN_RUN}}[a-z]+`, 'i');
  return (
    /^[\w@+=:,./\\& -]{1,100}$/.test(command) &&
    wordCount(command) <= 12 &&
    words.every((word) => wordCount(word) <= MAX_NAME_WORDS) &&
    !sentence.test(command)
  );
}
