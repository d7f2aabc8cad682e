export interface Mentions {
  /** Relative to the project, with forward slashes. A bare file name may be in any folder. */
  paths: string[];
  scripts: string[];
}

const EXTENSIONS =
  `c cc cfg cjs conf cpp cs css csv dart ex exs go gradle graphql h hpp html ini ipynb java js json
  jsonc jsx kt lock lua md mdx mjs mk php pl prisma proto ps1 py rb rs rst scala scss sh sql svelte swift tf toml ts
  tsx txt vue xml yaml yml zig`.split(/\s+/);
const FILE = new RegExp(`[^./]\\.(?:${EXTENSIONS.join('|')})$|(?:^|/)(?:Makefile|Dockerfile|Justfile)$`);
const TOKEN = /[\w$%~@*{}<>[\]:./\\=+-]+/g;
const PLAIN_PATH = /^[\w.][\w./@+-]*$/;
/** Absent from a healthy checkout, or only standing for a name. */
const NEVER_CHECKED =
  /(?:^|\/)(?:node_modules|dist|build|out|target|coverage|tmp|\.venv|\.next|\.cache|\.git|\.\.+|path\/to|foo|bar)[/.]|\.local\b|^\.\w+\.\w+$/;
const HOST = /^[\w.-]+\.(?:com|org|net|io|dev|ai|app|co|cn|internal)\//;
/** "Node.js" and "React/Next.js" are products, and "server.js" is a file. */
const PRODUCT =
  /^(?:[A-Z][\w.]*\/)*(?:[A-Z]\w*|node|next|nuxt|nest|vue|react|three|chart|d3|day|moment|express|ember|p5)\.js$/;
/** "Never create utils.ts" is true while the file is missing, and so is an example. */
const EXPECTS_ABSENCE =
  /\b(?:(?:never|not|n['’]t|avoid|no) (?:create|add|commit|use|have|write|make)|no longer|there is no|removed|deleted|renamed|replaced|used to|will be|plan to|generate[sd]|(?:git-?)?ignored|e\.g\.|for example|such as|name[sd]? like)(?!\w)|已删除|不再|不要(?:创建|提交)/i;
/** A part of a path that stands for a value: `NNN.sql`, `YYYY-MM-DD.md`, `my-feature.ts`, `PageName/`. */
const PLACEHOLDER =
  /(?<![A-Z])(?:N{2,}|X{2,}|Y{2,}(?:MM)?(?:DD)?|DD|HHMM|NAME|ID|VERSION|DATE|TIMESTAMP|SLUG)(?![A-Z])|(?:^|[/_.v-])[NX](?=[/_.-])|(?<![a-z])(?:x{3,}|n{3,}|y{4})(?![a-z])|[a-z]Name[/.]|[_-]name[/.]|(?:^|\/)(?:[Mm]y|[Yy]our|[Ss]ome|[Ff]oo)[A-Z_-]/;
/** "on the build server", "in the container", "ssh ci …": the file is not expected in this checkout. */
const ELSEWHERE =
  /\b(?:on|in|inside|from|to|at) (?:[\w'’-]+ ){0,3}(?:server|host|machine|box|vm|vps|nas|pi|laptop|desktop|device|runner|container|image|pod|cluster|instance|bucket|drive|wiki|vault|branch|repo|repository)s?\b(?![./]\w)|\bon (?:prod|production|staging|ci)\b|\b(?:ssh|scp|rsync|remote|upstream)\b|\b(?:docker|kubectl) (?:compose )?exec\b|服务器|容器|远程/i;
const OUTER_FOLDER = /(?:^|[\s`'"(])(?:~|\.\.|\/(?:home|Users|opt|etc|srv|var|usr|mnt|root)|[A-Z]:)[\\/]\w/;
const SCRIPT =
  /\b(?:npm|pnpm|yarn|bun) run(?:-script)? (\w[\w:-]*)(?![\w:-]*[/*<]|[\w:-]*\.\w)|\b(?:pnpm|yarn) (\w[\w-]*:[\w:-]*\w)(?![\w:*-])/g;

/** The files and package scripts that a fact takes to exist. In doubt it names none: a false alarm costs trust. */
export function mentionsIn(content: string): Mentions {
  const found = content.split(/(?<!e\.g)[.;!?]\s|[\n。；]/).flatMap((text) => {
    const [paths, scripts] = [pathsIn(text), scriptsIn(text)];
    const namesAny = paths.length + scripts.length > 0;
    return namesAny && !EXPECTS_ABSENCE.test(text) && !ELSEWHERE.test(text) ? { paths, scripts } : [];
  });
  const paths = found.flatMap((each) => each.paths);
  return {
    // A fact that also names a folder outside the project may well mean a file in that one.
    paths: paths.filter((path) => path.includes('/') || !OUTER_FOLDER.test(content)),
    scripts: found.flatMap(({ scripts }) => scripts),
  };
}

function scriptsIn(sentence: string): string[] {
  return [...sentence.matchAll(SCRIPT)].map(([, run, bare]) => (run ?? bare ?? '').replace(/:$/, ''));
}

function pathsIn(sentence: string): string[] {
  return (sentence.match(TOKEN) ?? []).flatMap((token) => {
    if (!/[./\\]|file/.test(token)) return [];
    const written = token.replace(/(?::\d+)*[.:\]]*$/, '').replace(/^\[/, '');
    const path = written.replaceAll('\\', '/').replace(/^\.\//, '');
    if (!PLAIN_PATH.test(path) || NEVER_CHECKED.test(path) || PLACEHOLDER.test(path) || HOST.test(path))
      return [];
    if (PRODUCT.test(written)) return [];
    // "package.json/tsconfig.json" offers a choice.
    if (
      path
        .split('/')
        .slice(0, -1)
        .some((folder) => FILE.test(folder))
    )
      return [];
    // A lone "feature/" is more often the start of a branch name than a folder.
    const isFolder = /\/.+\/$/.test(path);
    return FILE.test(path) || isFolder || written.startsWith('./') ? [path] : [];
  });
}
