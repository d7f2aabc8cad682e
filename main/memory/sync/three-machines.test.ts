import { execFile } from 'node:child_process';
import { readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { distPath } from '../../platform/dist-path.ts';
import { type Machine, syncedMachines, syncInTurn } from './testing/machines.ts';

const YEAR_MS = 365 * 86_400_000;
const STEPS = 70;
/** With 13, 36 and 43, a forgotten text is in the history of a file that was renamed or deleted by hand. */
const USUAL_SEEDS = [1, 2, 13, 36, 43];
/** `TACIT_SYNC_SEEDS=100` tries the first hundred. */
const COUNT = Number(process.env.TACIT_SYNC_SEEDS ?? 0);
const SEEDS = COUNT > 0 ? Array.from({ length: COUNT }, (_, at) => at + 1) : USUAL_SEEDS;

function seeded(seed: number) {
  let state = seed * 7_919;
  return (below: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * below);
  };
}

function syncUntilKilled({ folder, storage }: Machine, nth: number) {
  const args = ['-r', join(import.meta.dirname, 'testing', 'kill-at.cjs'), distPath('cli.cjs'), 'sync'];
  const env = { ...process.env, ZCODE_STORAGE_DIR: storage, KILL_AT: String(nth) };
  return promisify(execFile)(process.execPath, args, { cwd: folder, env }).catch((error) => {
    if (error.signal !== 'SIGKILL' && error.stderr) throw error;
  });
}

test.each(SEEDS)(
  'three machines converge, lose nothing and bring nothing forgotten back (seed %i)',
  async (seed) => {
    const random = seeded(seed);
    const pick = <T>(items: T[]) => items[random(items.length)];
    const { remote, machines } = await syncedMachines(3, { offsetsMs: [0, -YEAR_MS, YEAR_MS] });
    /** Every text that was acknowledged, with the first text of its fact. */
    const origins = new Map<string, string>();
    const replaced = new Set<string>();
    const forgets: { text: string; beside: string[] }[] = [];
    const heads = [''];
    const log: string[] = [];

    function newText(earlier?: string) {
      // Texts start alike, so that machines choose the same file names.
      const text = `Service notes for the deployment of the billing system, item q${origins.size}z`;
      origins.set(text, origins.get(earlier) ?? text);
      if (earlier) replaced.add(earlier);
      return text;
    }

    const actions = {
      save: (machine) => machine.remember(newText()),
      writeAsZCode: ({ dir }) =>
        writeFileSync(
          join(dir, `note-${origins.size}.md`),
          `---\nname: note\ntype: project\n---\n\n${newText()}\n`,
        ),
      edit: ({ engine }, memory) =>
        memory && engine.edits.update([memory], { content: newText(memory.content) }),
      editByHand(_, memory) {
        if (!memory) return;
        const text = readFileSync(memory.file, 'utf8');
        const at = text.lastIndexOf(memory.content);
        writeFileSync(memory.file, `${text.slice(0, at)}${newText(memory.content)}\n`);
        utimesSync(memory.file, new Date(), new Date(random(60 * YEAR_MS)));
      },
      rename: ({ dir }, memory) =>
        memory && memory.source !== 'file' && renameSync(memory.file, join(dir, `renamed-${log.length}.md`)),
      pin: ({ engine }, memory) => memory && engine.edits.update([memory], { pinned: !memory.pinned }),
      deleteByHand(_, memory) {
        if (!memory) return;
        replaced.add(memory.content);
        rmSync(memory.file);
      },
      async forget(machine, memory) {
        if (!memory) return;
        await machine.engine.edits.forget(
          (await machine.memories()).filter(({ content }) => content === memory.content),
        );
        forgets.push({ text: memory.content, beside: await machine.contents() });
      },
      sync: (machine) => machine.sync().then(() => heads.push(remote.head())),
      race: () => Promise.all(machines.map((machine) => machine.sync())),
      kill: (machine) => syncUntilKilled(machine, 1 + random(18)),
      rewind: () => remote.reset(pick(heads)),
    };
    const weights = {
      save: 4,
      writeAsZCode: 1,
      edit: 5,
      editByHand: 2,
      rename: 1,
      pin: 1,
      deleteByHand: 1,
      forget: 2,
      sync: 6,
      race: 2,
      kill: 4,
      rewind: 1,
    };
    const deck = Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name));

    for (let step = 0; step < STEPS; step++) {
      const [name, machine] = [pick(deck), pick(machines)];
      const memory = pick(
        (await machine.memories()).sort((a, b) => (a.content < b.content ? -1 : 1)).slice(0, 4),
      );
      log.push(
        `${machines.indexOf(machine)} ${name} ${memory?.content.split(' ').at(-1)} (next q${origins.size}z)`,
      );
      await actions[name](machine, memory);
    }
    for (let round = 0; round < 3; round++) for (const machine of machines) await machine.sync('remove');
    const settled = remote.head();
    await syncInTurn(...machines);

    const story = log.join('\n');
    const states = await Promise.all(
      machines.map(async (machine) =>
        (await machine.memories()).map(({ content, pinned }) => `${content} ${pinned}`).sort(),
      ),
    );
    expect(states, story).toEqual(machines.map(() => states[0]));
    expect(remote.head(), story).toBe(settled);

    // A forget beats any edit of that fact, unless the user saw it as a memory of its own and left it.
    const survivesForgets = (text: string) =>
      forgets.every(
        (forget) => origins.get(forget.text) !== origins.get(text) || forget.beside.includes(text),
      );
    const owed = [...origins.keys()].filter((text) => !replaced.has(text) && survivesForgets(text));
    expect(await machines[0].contents(), story).toEqual(expect.arrayContaining(owed));

    const places = [remote.reachable(), ...machines.map((machine) => machine.everything())];
    const marks = forgets.map(({ text }) => `item ${text.split(' ').at(-1)}`);
    expect(
      places.map((place) => marks.filter((mark) => place.includes(mark))),
      story,
    ).toEqual(places.map(() => []));
  },
  180_000,
);
