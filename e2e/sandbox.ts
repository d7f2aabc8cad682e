import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { locateProject } from '../main/memory/project/location.ts';
import { readLiveFolder } from '../main/platform/testing/live-folder.ts';
import type { Settings } from '../shared/settings.ts';

const INHERITED =
  /^(PATH|DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR|LANG|TE?MP(DIR)?|SystemRoot|ComSpec)$/i;

/** One user's machine, in a temporary directory. */
export class Sandbox {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'tacit-e2e-')));
  readonly home = join(this.dir, 'home');
  readonly dataDir = join(this.dir, 'data');
  /** The project. */
  readonly folder = join(this.dir, 'shop');
  readonly env: Record<string, string> = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    HOME: this.home,
    USERPROFILE: this.home,
  };

  constructor() {
    mkdirSync(this.home);
    mkdirSync(this.folder);
  }

  write(folder: string, files: Record<string, string | Uint8Array>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
  }

  /** Settings as an earlier run would have left them. */
  saveSettings(settings: Partial<Settings>) {
    this.write(this.dataDir, { 'settings.json': JSON.stringify(settings) });
  }

  location(folder = this.folder) {
    return locateProject(folder, join(this.home, '.zcode', 'cli', 'memories'));
  }

  /** The text of each fact's file, by its path. */
  async facts(folder = this.folder) {
    const { memoryDir } = await this.location(folder);
    return readLiveFolder(() => {
      const names = existsSync(memoryDir) ? readdirSync(memoryDir) : [];
      const files = names
        .filter((name) => name.endsWith('.md') && !['MEMORY.md', 'work-log.md'].includes(name))
        .map((name) => join(memoryDir, name));
      return Object.fromEntries(files.map((file) => [file, readFileSync(file, 'utf8')]));
    });
  }

  async factsText(folder = this.folder) {
    return Object.values(await this.facts(folder)).join('\n');
  }

  /** Replaces words in the body of the fact that holds them, as a person with an editor would. */
  async editFact(from: string, to: string, folder = this.folder) {
    const [file, text] =
      Object.entries(await this.facts(folder)).find(([, text]) => text.includes(from)) ?? [];
    if (!file || !text) throw new Error(`No fact holds "${from}".`);
    const at = text.lastIndexOf(from);
    writeFileSync(file, text.slice(0, at) + to + text.slice(at + from.length));
  }

  remove() {
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
