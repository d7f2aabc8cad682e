import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, join, posix } from 'node:path';
import { importsIn } from './imports.ts';
import { familyOf, type Language } from './language.ts';

const PYTHON_STANDARD = new Set(
  `abc argparse array ast asynchat asyncio asyncore atexit base64 bdb binascii bisect builtins bz2 cProfile
  calendar cgi cmath cmd code codecs codeop collections colorsys compileall concurrent configparser
  contextlib contextvars copy copyreg csv ctypes curses dataclasses datetime dbm decimal difflib dis
  distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch
  fractions ftplib functools gc getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http
  imaplib imp importlib inspect io ipaddress itertools json keyword linecache locale logging lzma mailbox
  marshal math mimetypes mmap modulefinder msvcrt multiprocessing netrc numbers operator optparse os
  pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix pprint profile pstats pty pwd
  py_compile pyclbr pydoc queue quopri random re readline reprlib resource rlcompleter runpy sched secrets
  select selectors shelve shlex shutil signal site smtpd smtplib socket socketserver sqlite3 ssl stat
  statistics string stringprep struct subprocess symtable sys sysconfig syslog tarfile telnetlib tempfile
  termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty
  turtle types typing unicodedata unittest urllib uuid venv warnings wave weakref webbrowser winreg
  winsound wsgiref xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`.split(/\s+/),
);
const RUST_STANDARD = /^(std|core|alloc|proc_macro|crate|self|super|[A-Z].*)$/;

/** The outside libraries that a file imports: neither the language's own nor the project's. */
export function librariesIn(
  text: string,
  file: { folder: string; path: string; language: Language },
): string[] {
  const names = importsIn(text, file.language).flatMap(({ from }) => libraryOf(from, file.language) ?? []);
  return [...new Set(names)].filter((name) => !isOwn(name, file));
}

function libraryOf(from: string, language: Language): string | undefined {
  switch (familyOf(language)) {
    case 'JavaScript':
      return isBuiltin(from) ? undefined : /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(from)?.[0];
    case 'Python': {
      const name = /^[a-z]\w*/i.exec(from)?.[0];
      return name && !PYTHON_STANDARD.has(name) ? name : undefined;
    }
    case 'Go':
      return /^[\w-]+\.[\w.-]+(\/[\w.-]+){1,2}/.exec(from)?.[0];
    case 'Rust': {
      const [name = ''] = from.split('::');
      return RUST_STANDARD.test(name) ? undefined : name;
    }
  }
}

/** Looks for a module of that name beside the file and in each folder above it. */
function isOwn(
  name: string,
  { folder, path, language }: { folder: string; path: string; language: Language },
): boolean {
  if (language === 'Python' && name === basename(folder)) return true;
  for (let dir = posix.dirname(path); ; dir = posix.dirname(dir)) {
    const has = (entry: string): boolean => existsSync(join(folder, dir, entry));
    if (language === 'Go' && has('go.mod')) {
      const own = goModuleIn(readFileSync(join(folder, dir, 'go.mod'), 'utf8'));
      return own !== undefined && (name.startsWith(own) || own.startsWith(name));
    }
    const places = familyOf(language) === 'JavaScript' ? [name] : [name, name + posix.extname(path)];
    if (places.some((place) => has(place) || has(`src/${place}`))) return true;
    if (dir === '.') return false;
  }
}

export function goModuleIn(goMod: string): string | undefined {
  return /^\s*module\s+"?([^\s"]+)/m.exec(goMod)?.[1];
}
