/** Follows a command into the scripts of package.json. */
import { posix } from 'node:path';
import { resolveFrom, type Script, type ScriptSource, type ScriptSupport } from '../scripts.ts';
import { parseManifest } from './manifest.ts';
import { scriptCall, scriptsMatching, unwrapOnce } from './script-calls.ts';

export const unwrap = unwrapOnce;

const folderFlag = /^(?:--prefix|-C|--dir|--cwd)(?:=(.+))?$/;

function scriptsIn(folder: string, { read }: ScriptSource): Record<string, string> | undefined {
  const manifest = parseManifest(read(posix.join(folder, 'package.json')));
  return manifest && (manifest.scripts ?? {});
}

/** Package managers look for package.json upwards. */
function nearestPackage(folder: string, source: ScriptSource): string {
  const above = posix.dirname(folder);
  return above === folder || scriptsIn(folder, source) ? folder : nearestPackage(above, source);
}

function namedFolder(words: string[]): string | undefined {
  const at = words.findIndex((word) => folderFlag.test(word));
  return at < 0 ? undefined : (folderFlag.exec(words[at] ?? '')?.[1] ?? words[at + 1]);
}

export const follow: ScriptSupport['follow'] = ({ words, folder }, source) => {
  if (words[0] === 'concurrently') {
    const texts = words.slice(1).filter((word) => /\s|^\w+:/.test(word));
    const spelledOut = texts.map((text) => text.replace(/^(?:npm|pnpm|yarn|bun):([^\s*]*)(\*?)/, 'run-p "$1$2$2"'));
    return [{ text: spelledOut.join(' & '), folder, file: posix.join(folder, 'package.json') }];
  }
  const call = scriptCall(words);
  if (!call) return undefined;
  const named = namedFolder(words);
  const folders =
    call.inPackages && named === undefined
      ? source.workspace.packages.map(({ dir }) => dir)
      : [nearestPackage(resolveFrom(folder, named ?? '.'), source)];

  const found = folders.flatMap((dir): Script[] => {
    const scripts = scriptsIn(dir, source) ?? {};
    const file = posix.join(dir, 'package.json');
    const script = (name: string, args: string[] = []): Script[] =>
      Object.hasOwn(scripts, name) ? [{ text: [scripts[name], ...args.map(quoted)].join(' '), folder: dir, file }] : [];
    return call.names
      .flatMap((pattern) => scriptsMatching(pattern, Object.keys(scripts)))
      .flatMap((name) => [...script(`pre${name}`), ...script(name, call.args), ...script(`post${name}`)]);
  });
  // `pnpm eslint .` runs a program where there is no such script.
  const runsProgram = found.length === 0 && /^(?:pnpm|yarn)$/.test(words[0] ?? '') && words[1] === call.names[0];
  if (!runsProgram) return found;
  return [{ text: words.slice(1).map(quoted).join(' '), folder, file: posix.join(folder, 'package.json') }];
};

const quoted = (word: string): string =>
  /^[\w@%+=:,./{}-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
