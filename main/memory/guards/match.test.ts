import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addedByPatch, addedLines } from '../../../shared/guard.ts';
import { tempFolder } from '../../platform/testing/folders.ts';
import { stops } from './match.ts';

const stopsLine = (guard, command) => stops({ command: guard }, { command }, '/');

describe('a guard on pip install', () => {
  test.for([
    'pip install requests',
    'cd api && pip install -r requirements.txt',
    'ls; pip install x',
    'ls\npip install x',
    'false || pip install x &',
    'yes | pip install x',
    '(cd api; pip install x)',
    '{ pip install x; }',
    'echo "$(pip install x)"',
    'echo `pip install x`',
    'cat <(pip install x)',
    'for p in a b; do pip install "$p"; done',
    'if true; then pip install x; fi',
    '! pip install x',
    'PIP_NO_INPUT=1 A="b c" pip install x',
    'env -i -u HOME A=1 pip install x',
    '/usr/bin/env pip install x',
    'env -S "pip install x"',
    'sudo -H -u root pip install x',
    'sudo -Eu root -- env A=1 nice -n 5 timeout -k 1 60s pip install x',
    'cat list | xargs -n 1 -I {} pip install {}',
    'time -p pip install x',
    'command pip install x',
    'exec pip install x',
    'nohup pip install x > log 2>&1 &',
    'find . -name "r*.txt" -exec pip install -r {} \\;',
    'sh -c "pip install x"',
    "bash -lc 'cd api && pip install x'",
    'bash -euo pipefail -c "pip install $NAME"',
    `sudo sh -c "bash -c 'pip install x'"`,
    'eval "pip install x"',
    'eval pip install x',
    'bash <<EOF\ncd api\npip install x\nEOF',
    "cd api && bash <<'EOF'\npip install x\nEOF",
    'bash <<< "pip install x"',
    'echo "pip install x" | sh',
    'cat <<EOF\n$(pip install x)\nEOF',
    '/usr/local/bin/pip install x',
    '.venv/bin/pip install x',
    '"$VENV/bin/pip" install x',
    '~/.local/bin/pip install x',
    'pip.exe install x',
    'C:\\Python312\\Scripts\\pip.exe install x',
    '"C:\\Program Files\\Python\\Scripts\\pip.exe" install x',
    '.venv\\Scripts\\pip install x',
    'cmd /c pip install x',
    'powershell -NoProfile -Command "pip install x"',
    `"pip" 'install' x`,
    'p\\ip in"stall" x',
    '\\pip install x',
    'ls\n\\pip install x',
    'pip \\\n  install x',
    'pip3 install x',
    'pip3.12 install x',
    'python -m pip install x',
    'python3.12 -I -W ignore -m pip install x',
    'python3 -mpip install x',
    'py -3 -m pip install x',
    'pip -q --proxy http://proxy install x',
    'pip 2>/dev/null install x',
    'uv run --with wheel python -m pip install x',
    'poetry run pip install x',
    'pip install "unclosed',
  ])('stops %s', async (line) => expect(await stopsLine('pip install', line)).toBe(true));

  test.for([
    'uv pip install x',
    'sudo uv pip install x',
    'python -m uv pip install x',
    'echo pip install x',
    'echo "never pip install" > notes.md',
    "echo '$(pip install x)'",
    'grep -r "pip install" .',
    'echo "pip install" | grep pip',
    'git commit -m "Drop pip install"',
    'git commit -m "$(cat <<\'EOF\'\nDrop it\n\npip install x\nEOF\n)"',
    'cat > README.md <<EOF\npip install x\nEOF',
    'bash write.sh <<EOF\npip install x\nEOF',
    'sh -c "echo pip install"',
    'ls # pip install x',
    '# first; pip install x',
    'NOTE="pip install x"',
    'NOTE="a; pip install x"',
    'pip list | grep install',
    'pip show install',
    'pip -q help install',
    'pip uninstall x',
    'pipx install x',
    'command -v pip install',
    'xargs echo pip install',
    'sudo -u pip install a b',
    'python tool.py -m pip install',
    'python -c "print(\'pip install\')"',
    '',
  ])('leaves %s alone', async (line) => expect(await stopsLine('pip install', line)).toBe(false));
});

test.for([
  ['git push --force', 'git -C x push --force', true],
  ['git push --force', 'git push origin +main', true],
  ['git push main', 'git push origin HEAD:main', true],
  ['git push main', 'git push origin main:topic', false],
  ['rm -rf', "trap 'rm -rf $TMP' EXIT", true],
  ['docker compose down -v', 'docker --context a compose -f b.yml down --volumes', true],
  ['docker compose down -v', 'docker compose run -v a:b app migrate down', false],
  ['docker-compose down', 'docker compose down', true],
  ['git push --force', 'git -c a=b --no-pager push origin main -f', true],
  ['git push --force', 'git push -uf origin main', true],
  ['git push -f', 'git push --force', true],
  ['git push --force', 'git push --force-with-lease', false],
  ['git push --force', 'git push && rm --force x', false],
  ['git push', 'git commit -m push', false],
  ['git push', 'git stash push', false],
  ['git push', 'git --no-pager grep push', false],
  ['git push main', 'git push -u origin main', true],
  ['git commit --no-verify', 'git commit -nm wip', true],
  ['git commit --no-verify', 'git commit -m --no-verify', false],
  ['git add .', 'git add ./', true],
  ['git add .', 'git add src', false],
  ['rm -rf', 'rm -f -R build', true],
  ['rm -rf', 'rm -r build', false],
  ['rm -rf', 'rm -- -rf', false],
  ['rm -rf data', 'rm -fr dist ./data/', true],
  ['rm -rf /', 'rm -rf /tmp/x', false],
  ['npm install', 'npm i -D vitest', true],
  ['npm install', 'npm --prefix web install', true],
  ['npm install', 'pnpm install', false],
  ['npm', 'npm test', true],
  ['jest', 'npx -y jest@29 --watch', true],
  ['sudo', 'ls | sudo tee x', true],
  ['pip3 install', 'pip install x', true],
  ['python2', 'python3 x.py', false],
  ['python', 'python3 x.py', true],
  ['./deploy.sh prod', 'bash ./deploy.sh prod', true],
  ['docker compose down', 'docker-compose -f dev.yml down', true],
  ['terraform apply -auto-approve', 'terraform -chdir=infra apply -auto-approve', true],
  ['constructor toString', 'constructor toString', true],
])('a guard on %s, given %s: %s', async ([guard, line, stopped]) =>
  expect(await stopsLine(guard, line)).toBe(stopped),
);

test('an edit guard looks at added lines only', async () => {
  const edit = (before, after) =>
    stops({ text: 'os.path' }, { path: 'a.py', added: addedLines(before, after) }, '/');
  expect(await edit([], ['import os.path'])).toBe(true);
  expect(await edit(['os.path.a'], ['os.path.a', 'os.path.a'])).toBe(true);
  expect(await edit(['import os.path', 'a'], ['b', 'import os.path'])).toBe(false);
  expect(await edit(['import os.path'], ['try:', '    import os.path\r'])).toBe(false);
  expect(await edit(['import os.path'], ['import pathlib'])).toBe(false);
  expect(await edit([], ['os_path'])).toBe(false);
  expect(addedByPatch([' kept', '-gone', '+++i', '+new'])).toEqual(['++i', 'new']);
});

test.for([
  [{ files: 'migrations/**' }, 'migrations/a/1.sql', true],
  [{ files: 'migrations/**' }, 'src/../migrations/.keep', true],
  [{ files: 'migrations/**' }, 'alias/1.sql', true],
  [{ files: 'migrations/**' }, 'migrations.md', false],
  [{ files: 'migrations/**' }, '../migrations/1.sql', false],
  [{ files: 'migrations/' }, 'app/migrations/1.sql', true],
  [{ files: './migrations' }, 'migrations/1.sql', true],
  [{ files: '*.lock' }, 'web/yarn.lock', true],
  [{ files: '{dist,build}/**' }, 'build/a.js', true],
  [{ files: 'src/**', text: 'print(' }, 'src/a.py', true],
  [{ files: 'src/**', text: 'print(' }, 'tests/a.py', false],
  [{ files: 'src/**', text: 'input(' }, 'src/a.py', false],
  [{ command: 'print' }, 'src/a.py', false],
])('the guard %j, given an edit to %s: %s', async ([guard, path, stopped]) => {
  const folder = tempFolder();
  mkdirSync(join(folder, 'migrations'));
  symlinkSync(join(folder, 'migrations'), join(folder, 'alias'), 'junction');
  for (const named of [path, join(folder, path)])
    expect(await stops(guard, { path: named, added: ['print(1)'] }, folder)).toBe(stopped);
});
