/** What cmd and PowerShell have in common: an environment that ignores case, and the way that they start programs. */
import { nested, type Process, spend } from '../../analysis.ts';
import { type Caller, entryFor } from '../../call.ts';
import { startShell } from '../../inner-shell.ts';
import { launch } from '../../launch.ts';
import { among } from '../../options.ts';
import { baseName, fromWindows } from '../../paths.ts';
import { locate } from '../../streams.ts';
import { isKnown, known, type Source, sourcesOf, UNKNOWN, unknown, type Value, withText } from '../../value.ts';
import { windowsPrograms } from './programs.ts';

export interface WindowsProcess extends Process {
  /** The variables that the command has set, by their names in upper case. */
  environment: Map<string, Value>;
  /** The files that were loaded into the environment. */
  loaded: readonly Source[];
  /** Whether a test has run. It may have ruled out that a variable is empty. */
  tested?: boolean;
}

export const newProcess = (started: Process, variables: Record<string, string>): WindowsProcess => ({
  ...started,
  environment: new Map(Object.entries(variables).map(([name, text]) => [name.toUpperCase(), known(text)])),
  loaded: [],
});

/** Where Windows puts its folders unless it was told otherwise. */
const usualFolders: Record<string, string> = {
  'USERPROFILE HOME HOMEPATH': '~',
  APPDATA: '~/AppData/Roaming',
  LOCALAPPDATA: '~/AppData/Local',
  'TEMP TMP': '~/AppData/Local/Temp',
  ONEDRIVE: '~/OneDrive',
  'SYSTEMROOT WINDIR': 'C:/Windows',
  COMSPEC: 'C:/Windows/System32/cmd.exe',
  SYSTEMDRIVE: 'C:',
  'PROGRAMFILES PROGRAMW6432': 'C:/Program Files',
  'PROGRAMFILES(X86)': 'C:/Program Files (x86)',
  'PROGRAMDATA ALLUSERSPROFILE': 'C:/ProgramData',
  PUBLIC: 'C:/Users/Public',
};

/** Undefined if neither the command nor the environment sets the variable. */
export function environmentVariable({ environment, analysis }: WindowsProcess, given: string): Value | undefined {
  const name = given.toUpperCase();
  const { system } = analysis;
  const set = environment.get(name);
  if (set) return set;
  // HOMEPATH, which follows it, stands for the whole path here.
  if (name === 'HOMEDRIVE') return known('');
  const real = system.variable(name) ?? system.variable(given);
  const usual = entryFor(usualFolders, name)?.replace('~', () => system.home);
  const text = real !== undefined && isKnown(real) ? real : (usual ?? real);
  return text === undefined ? undefined : known(text);
}

/** The value of a variable that nothing sets, which both shells may take as empty. `written` is for the message. */
export function unsetVariable({ analysis, tested, loaded }: WindowsProcess, written: string): Value {
  if (tested || loaded.length > 0) return unknown();
  analysis.mishaps.push(`${written} is unset`);
  return analysis.reading === 'mishaps' ? known('') : unknown();
}

/** Notes the effect of running code that was hidden or cannot be seen. Returns whether there is any code to read. */
export function admitCode({ text, sources }: Value, { analysis }: Process): boolean {
  spend(analysis, 2 + (text.length >> 3));
  const isUnknown = text.trim().replaceAll(UNKNOWN, '') === '';
  if (sources.some(({ kind }) => (isUnknown ? kind !== 'file' : kind === 'decoded')))
    analysis.effects.push({ kind: 'execute', sources });
  return !isUnknown;
}

/** For work that may not run. Whatever it changes is unknown afterwards. */
export function perhaps(process: WindowsProcess, work: () => void): void {
  const { cwd, environment, analysis } = process;
  spend(analysis, 1 + (environment.size >> 2));
  process.environment = new Map(environment);
  work();
  if (process.cwd !== cwd) process.cwd = UNKNOWN;
  for (const [name, value] of process.environment)
    if (environment.get(name)?.text !== value.text) process.environment.set(name, unknown(value.sources));
}

/** Other arguments keep their backslashes, which may be the escapes of a pattern or of inline code. */
const looksLikePath = /^(--?[\w-]+[=:]|\w+=)?@?((\.{1,2}|[a-z]:|\0)\\|\/.*\\|[^\s"'()|^]+$)/i;

/** Runs a script or a program that the command itself wrote. Returns false if there is no such file. */
function runWritten(path: string, args: readonly Value[], process: WindowsProcess): boolean {
  const code = process.analysis.files.get(locate(process, path)[0]?.path ?? '');
  const extension = /\.(ps1|bat|cmd|exe|msi)$/i.exec(path)?.[1]?.toLowerCase();
  if (code && extension)
    callerOf(process).shell(code, extension === 'ps1' ? 'powershell' : 'cmd', [known(path), ...args]);
  return Boolean(code && extension);
}

/** Starts a program, whose name may be in any case. */
export function startProgram([name, ...args]: readonly Value[], process: WindowsProcess): void {
  if (!name) return;
  const path = fromWindows(name.text, process.cwd);
  const file = baseName(path);
  const program = file.toLowerCase().replace(/\.(exe|com|cmd)$|(?<=^(npm|npx|pnpm|yarn|turngate))\.ps1$/, '');
  if (process.analysis.files.size > 0 && runWritten(path, args, process)) return;
  const takesCode = among('cmd pwsh powershell', program);
  const spelled = (arg: Value): Value =>
    !takesCode && arg.text.includes('\\') && looksLikePath.test(arg.text)
      ? withText(arg, fromWindows(arg.text, process.cwd))
      : arg;
  launch(
    [withText(name, path.slice(0, path.length - file.length) + program), ...args.map(spelled)],
    callerOf(process),
    (each) => entryFor(windowsPrograms, each),
  );
}

export function callerOf(process: WindowsProcess): Caller {
  const { analysis } = process;
  const assigned = (): Record<string, string> => {
    spend(analysis, process.environment.size >> 2);
    return Object.fromEntries([...process.environment].map(([name, { text }]) => [name, text]));
  };
  return {
    process,
    variable(name) {
      const value = environmentVariable(process, name);
      return value && [value];
    },
    setVariable: (name, value) => void process.environment.set(name.toUpperCase(), value),
    assigned,
    load(sources) {
      process.loaded = sourcesOf([{ sources: process.loaded }, { sources }]);
    },
    environment: () => unknown([{ kind: 'environment' }, ...process.loaded]),
    noteTest() {
      process.tested = true;
    },
    fork(streams) {
      spend(analysis, 6 + (process.environment.size >> 2));
      const environment = new Map(process.environment);
      return callerOf({ ...process, environment, streams: { ...process.streams, ...streams } });
    },
    launch: (words) => nested(analysis, () => startProgram(words, process)),
    shell: (code, dialect, args) => startShell(dialect, code, process, assigned(), args),
  };
}
