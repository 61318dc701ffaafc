// A copy borrows a Python environment that lies outside the project.
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { fingerprint, posix } from '../support/gated.js';
import { withStandIns } from '../support/stand-ins.js';

const asked = spawnSync('python3', ['-c', 'import sys, venv; print(sys.executable)'], { encoding: 'utf8' });
const python = asked.status === 0 ? asked.stdout.trim() : undefined;

const files = {
  'pyproject.toml': '',
  'hooks/sitecustomize.py': '',
  'src/shop/__init__.py': '',
  'src/shop/data.txt': 'BAD_old\n',
  'child.py': `
import pathlib, shop
data = pathlib.Path(shop.__file__).with_name('data.txt')
words = data.read_text().split()
data.write_text('rewritten')
for word in words: print('src/shop/data.txt:1:1: error: found', word)
raise SystemExit(1)`,
  'suite.py': "import subprocess, sys\nsys.exit(subprocess.call([sys.executable, '-B', 'child.py'], env={}))",
};

/** Like the real one, it keeps an environment for each path, and makes one where there is none. */
const poetry = `
[ "$PWD" = ~/app ] && [ -d ~/env ] && VIRTUAL_ENV=~/env
case $1 in
  env) [ "$VIRTUAL_ENV" ] && echo "$VIRTUAL_ENV" ;;
  run) [ "$VIRTUAL_ENV" ] || touch ~/harm; shift; PATH=$VIRTUAL_ENV/bin:$PATH exec "$@" ;;
  *) touch ~/harm ;;
esac`;

/** It has several environments for each path, and makes a missing one with the uv that it is given. */
const hatch = `
all=\${HATCH_DATA_DIR:-~/hatch}/$(pwd -P | cksum | cut -d' ' -f1)
[ -z "$HATCH_DATA_DIR" ] && mkdir -p "$all" && ln -sfn ~/env "$all/default"
case "$1 $2" in
  'env find') echo "$all/default" ;;
  'run other:'*) exec "\${HATCH_ENV_TYPE_VIRTUAL_UV_PATH:-touch}" ~/harm ;;
  run*) "$HATCH_ENV_TYPE_VIRTUAL_UV_PATH" pip install -q --editable "$(pwd -P)" || exit
    shift; program=$1; shift; exec "$all/default/bin/$program" "$@" ;;
  *) touch ~/harm ;;
esac`;

const plain = (src) => ({ 'shop.pth': src });
const finder = (src) => ({
  'shop.pth': 'import __editable___shop_finder',
  '__editable___shop_finder.py': `
import sys, importlib.util
MAPPING = {'shop': '${src}/shop'}
class Finder:
    def find_spec(name, *_):
        return importlib.util.spec_from_file_location(name, MAPPING[name] + '/__init__.py') if name in MAPPING else None
sys.meta_path.append(Finder)`,
});

function installed(run, pointers = plain) {
  const programs = { poetry, hatch, setup: 'poetry install', python: 'exec ~/env/bin/python "$@"' };
  const project = withStandIns({ test: { run, isolated: true } }, { files, programs });
  spawnSync(python, ['-m', 'venv', '--without-pip', project.path('~/env')]);
  const site = spawnSync(project.path('~/env/bin/python'), ['-c', 'import site; print(site.getsitepackages()[0])']);
  const folder = `~/env${String(site.stdout).trim().split('/env').at(-1)}`;
  const packages = pointers(project.path('src'));
  for (const [name, text] of Object.entries(packages)) project.write({ [`${folder}/${name}`]: text });
  project.env.PYTHONDONTWRITEBYTECODE = '1';
  if (!/poetry|hatch/.test(run)) project.env.VIRTUAL_ENV = project.path('~/env');
  return project;
}

function stopAfterBreak(project) {
  project.prompt();
  project.write({ 'src/shop/data.txt': 'BAD_old\nBAD_new\n' });
  const state = () => ['src', '~/env'].map((folder) => fingerprint(project.path(folder)));
  const before = state();
  const outcome = project.stop();
  expect(state()).toEqual(before);
  expect(() => project.read('~/harm')).toThrow();
  return outcome;
}

describe.runIf(posix && python)('an isolated check with an editable install outside the project', () => {
  test.each([
    ['python suite.py', plain],
    ['python -B suite.py', finder],
    ['PYTHONPATH=lib:$PYTHONPATH poetry run python suite.py', plain],
    ['PYTHONPATH="$PWD/lib" A=1 python suite.py', plain],
    ['PYTHONPATH=lib poetry run python suite.py', finder],
    ['hatch run python suite.py', plain],
  ])("runs the copy's code, now and as it was: %s", (run, pointers) => {
    const { followUp } = stopAfterBreak(installed(run, pointers));
    expect(followUp).toContain('BAD_new');
    expect(followUp).not.toMatch(/BAD_old|may be older/);
  });

  test.each([
    ['hatch run other:python suite.py', 'hatch, which would install packages first'],
    ['hatch env prune', 'it runs hatch env'],
    ['poetry run env PYTHONPATH=lib python suite.py', 'keeps Python from being led to the copy'],
    ['export PYTHONPATH=lib; python suite.py', 'keeps Python from being led to the copy'],
    ['PYTHONPATH=hooks:$PYTHONPATH python suite.py', 'hooks/sitecustomize.py'],
    ['python -I suite.py', 'keeps Python from being led to the copy'],
    ['poetry install && poetry run python suite.py', 'it installs into'],
    ['setup; poetry run python suite.py', 'it runs poetry install'],
  ])('is skipped: %s', (run, reason) => {
    expect(stopAfterBreak(installed(run)).note).toContain(reason);
  });

  test('is skipped if its manager has no environment, and makes none', () => {
    const project = withStandIns(
      { test: { run: 'poetry run pytest', isolated: true } },
      { files, programs: { poetry } },
    );
    expect(project.turn({ 'a.py': '' }).note).toContain('it runs poetry');
    expect(() => project.read('~/harm')).toThrow();
  });
});
