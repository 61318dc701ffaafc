/** How a copy uses a Python environment outside the project: as it is, but with the copy's code. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { quoted } from '../../platform/text.ts';
import { namesIn } from '../folder-listing.ts';
import { readIfThere } from '../scripts.ts';

export function answerOf(program: string, args: string[], cwd: string, env: NodeJS.ProcessEnv): string[] {
  const { stdout, status } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
    timeout: 10_000,
    windowsHide: true,
  });
  return status === 0 ? stdout.split(/\r?\n/).filter(Boolean) : [];
}

interface Manager {
  /** The file beside which it looks for a `.venv`. Without one, the command names the environment. */
  manifest?: string;
  /** The environments that it uses in the working tree. Asking must not make one. */
  find(use: { ask(...args: string[]): string | undefined; folder: string; code: string }): (string | undefined)[];
  /** Arguments for `env` that hold it to that environment, and keep it from making another outside the copy. */
  settings?(prefix: string): string[];
  /** For one that has several environments for a project: `find` then gives their folder, and this lists them. */
  environmentsIn?(folder: string): string[];
  /** The calls that only run something, as a pattern for the first three arguments, if there are more than `run`. */
  alsoRuns?: string;
  /** Shell code that comes before such a call. */
  prepare?(program: string, prefix: string): string;
  /** More scripts beside its stand-in, by name. */
  files?: Record<string, string>;
}

const conda = (name: string): Manager => ({
  find: ({ ask, code }) => {
    const calls = code.matchAll(new RegExp(`\\b${name} run(?: --[\\w-]+)*? (-[np]|--name|--prefix)[ =](\\S+)`, 'g'));
    const choices = new Map([...calls].map(([, flag = '', value = '']) => [value, flag]));
    return [...choices].map(([value, flag]) =>
      ask('run', flag, value, 'python', '-I', '-c', 'import sys; print(sys.prefix)'),
    );
  },
});

/** Hatch asks for an editable install of the copy, which `startupFile` makes needless. Anything else is refused. */
const uvForHatch = `#!/bin/sh
last=
for word; do
  case $last:$word in
    :pip | pip:install | install:-q* | *:--editable | --editable:"\${0%/.git/*}"*) last=$word ;;
    *) echo 'hatch, which would install packages first' > "\${0%/*}/started"; exit 127 ;;
  esac
done
`;

/** They keep a project's environment elsewhere, by the project's path or by a name. */
export const managers: Record<string, Manager> = {
  poetry: {
    manifest: 'pyproject.toml',
    find: ({ ask }) => [ask('env', 'info', '--path')],
    // While conda's base environment is active, Poetry disregards VIRTUAL_ENV.
    settings: (prefix) => ['-u', 'CONDA_DEFAULT_ENV', `VIRTUAL_ENV=${prefix}`, 'POETRY_VIRTUALENVS_CREATE=false'],
  },
  pipenv: {
    manifest: 'Pipfile',
    find: ({ ask }) => [ask('--venv')],
    settings: (prefix) => [
      ...['-u', 'PIPENV_ACTIVE', '-u', 'PIPENV_IGNORE_VIRTUALENVS'],
      ...[`VIRTUAL_ENV=${prefix}`, 'PIPENV_VENV_IN_PROJECT=1', 'PIPENV_VERBOSITY=-1'],
    ],
  },
  pdm: {
    manifest: 'pyproject.toml',
    // Any question to PDM itself may make an environment.
    find: ({ folder }) => [dirname(dirname(readIfThere(folder, '.pdm-python')?.trim() ?? ''))],
    settings: (prefix) => [`PDM_PYTHON=${prefix}/bin/python`, 'PDM_VENV_IN_PROJECT=true'],
  },
  hatch: {
    manifest: 'pyproject.toml',
    find: ({ ask }) => [dirname(ask('env', 'find') ?? '')],
    environmentsIn: (folder) => (isAbsolute(folder) ? namesIn(folder).map((name) => join(folder, name)) : []),
    alsoRuns: 'test:* | -e:*:run | --env:*:run | env:run:*',
    // Hatch makes and syncs environments unasked. Given a uv, it does both through that one.
    // It finds the working tree's environments by links, in a data folder that ends with the copy.
    prepare: (
      program,
      folder,
    ) => `export HATCH_DATA_DIR="$here/hatch-data" HATCH_ENV_TYPE_VIRTUAL_UV_PATH="$here/hatch-uv"
    own=$(${quoted(program)} env find | tail -n 1)
    case $own in "$here"/*) mkdir -p "\${own%/*}" && ln -s ${quoted(folder)}/* "\${own%/*}" 2>/dev/null ;; esac`,
    files: { 'hatch-uv': uvForHatch },
  },
  conda: conda('conda'),
  mamba: conda('mamba'),
  micromamba: conda('micromamba'),
};

export const isEnvironment = (prefix?: string): prefix is string =>
  prefix !== undefined && isAbsolute(prefix) && existsSync(join(prefix, 'bin', 'python'));

/** A command may have replaced PYTHONPATH on its way to this script. */
const scriptStart = `#!/bin/sh
here=\${0%/*}
case ":$PYTHONPATH:" in *":$here:"*) ;; *) export PYTHONPATH="$here\${PYTHONPATH:+:$PYTHONPATH}" ;; esac`;

/** Stands in for a program, only to put `startupFile` back on PYTHONPATH. */
export const relayFor = (program: string): string => `${scriptStart}\nexec ${quoted(program)} "$@"\n`;

/** Stands in for a manager, and lets through only the calls that leave its environment as it is. */
export function gateFor(name: string, program: string, prefix: string): string {
  const { settings, alsoRuns, prepare } = managers[name] ?? {};
  return `${scriptStart}
case "$1:$2:$3" in
  run:* | -[qvn]:run:* | --*:run:* | -C:*:run | --directory:*:run | env:info:* | --version::${alsoRuns ? ` | ${alsoRuns}` : ''})
    ${prepare?.(program, prefix) ?? ''}
    exec env ${[...(settings?.(prefix) ?? []), program].map(quoted).join(' ')} "$@" ;;
esac
echo ${name} "$1" > "$here/started"
exit 127
`;
}

/** The import hooks of editable installs that `startupFile` can turn to the copy. */
export const knownFinder = /^MAPPING\b|^from editables\.redirector import/m;

/**
 * Python runs this once it has read the environment's pointers. They are replaced, not just outranked, so imports keep
 * their order, and a module that the copy lacks is not found in the working tree.
 */
const startup = String.raw`
import os, re, subprocess, sys

def is_in(folder, path):
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder + os.sep))

def moved(path):
    real = os.path.realpath(path)
    stays = not os.path.isabs(path) or is_in(copy, real) or is_in(os.path.realpath(sys.prefix), real) and is_in(top, sys.prefix)
    return copy + real[len(top):] if is_in(top, real) and not stays else path

sys.path[:] = [moved(path) for path in sys.path if path != here]
for name, module in list(sys.modules.items()):
    if name.startswith('__editable__') and hasattr(module, 'MAPPING'):
        module.MAPPING.update({key: moved(path) for key, path in module.MAPPING.items()})
        for paths in getattr(module, 'NAMESPACES', {}).values():
            paths[:] = map(moved, paths)
    elif name == 'editables.redirector':
        known = module.RedirectingFinder._redirections
        known.update({key: moved(path) for key, path in known.items()})

# The environment's own pip comes before any stand-in on PATH.
call = ' '.join(getattr(sys, 'orig_argv', getattr(sys, 'argv', [])))
if (os.path.realpath(sys.prefix) in map(os.path.realpath, prefixes)
        and re.search(r'(?:-m ?|[/\\])pip[\d.]*(?:\.exe)? (?:-\S+ )*(?:un)?install\b', call)
        and not re.search(r' (?:-t|--target|--prefix|--root|--python|--dry-run)[ =]', call + ' ')):
    with open(os.path.join(here, 'started'), 'w') as mark:
        mark.write('pip')
    os._exit(127)

# A test may give a child process variables of its own.
def start(self, *args, __start=subprocess.Popen.__init__, **options):
    env = os.environ if options.get('env') is None else options['env']
    paths = [path for path in os.fsdecode(env.get('PYTHONPATH', '')).split(os.pathsep) if path]
    if here not in paths and len(args) < 11:
        options['env'] = {**env, 'PYTHONPATH': os.pathsep.join([here, *paths])}
    __start(self, *args, **options)
start.__wrapped__ = subprocess.Popen.__init__
subprocess.Popen.__init__ = start

own = sys.modules.pop('sitecustomize')
try:
    import sitecustomize
except ImportError as error:
    if error.name != 'sitecustomize':
        raise
finally:
    sys.modules.setdefault('sitecustomize', own)
`;

/** The text of a sitecustomize.py in `here`. Its code has no file, which a coverage report would count. */
export const startupFile = (places: { top: string; copy: string; here: string; prefixes: string[] }): string =>
  `exec(compile(${JSON.stringify(startup)}, '<turngate>', 'exec'), ${JSON.stringify(places)})\n`;
