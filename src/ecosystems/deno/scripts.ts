/** Follows `deno task` into the tasks of deno.json. */
import { posix } from 'node:path';
import { manifestName } from '../node/layout.ts';
import { resolveFrom, type ScriptSupport } from '../scripts.ts';
import { textsIn } from '../tables.ts';
import { manifests } from './index.ts';
import { parseManifest, tasksOf } from './manifest.ts';

const flagWithValue = /^(?:--cwd|--config|-c|--filter|-f)$/;

/** `deno run -A npm:vite build` starts that package's program. */
export const unwrap: ScriptSupport['unwrap'] = ([program, verb = '', ...args]) => {
  const at = args.findIndex((word) => !word.startsWith('-'));
  const name = /^npm:(?:@[\w.-]+\/)?([\w.-]+)(?:@[^/]+)?(?:\/([\w-]+))?$/.exec(args[at] ?? '');
  return program === 'deno' && /^(?:run|x)$/.test(verb) && name
    ? [name[2] ?? name[1] ?? '', ...args.slice(at + 1)]
    : undefined;
};

export const follow: ScriptSupport['follow'] = ({ words: [program, verb, ...args], folder }, { read }) => {
  if (program !== 'deno' || (verb !== 'task' && verb !== 'run')) return undefined;
  const at = args.findIndex((word, index) => !word.startsWith('-') && !flagWithValue.test(args[index - 1] ?? ''));
  const name = args[at];
  if (name === undefined) return undefined;
  const cwd = /(?:^| )--cwd[= ](\S+)/.exec(args.slice(0, at).join(' '))?.[1];

  if (args.slice(0, at).some((word) => /^(?:-r|--recursive)$/.test(word))) {
    const manifestIn = (dir: string) =>
      parseManifest(manifests.map((each) => read(posix.join(dir, each))).find(Boolean));
    const members = textsIn(manifestIn(folder)?.workspace).map((path) => resolveFrom(folder, path));
    return members
      .filter((member) => Object.hasOwn(tasksOf(manifestIn(member)), name))
      .map((member) => ({ text: `deno task ${name}`, folder: member, file: posix.join(folder, 'deno.json') }));
  }

  // Deno looks for its manifest upwards.
  for (let dir = folder; ; dir = posix.dirname(dir)) {
    for (const file of [...manifests, manifestName].map((each) => posix.join(dir, each))) {
      const manifest = parseManifest(read(file));
      const tasks = file.endsWith(manifestName) ? { ...Object(manifest).scripts } : tasksOf(manifest);
      const isCalled = (each: string): boolean =>
        each === name || (name.endsWith('*') && each.startsWith(name.slice(0, -1)));
      const start = cwd ? resolveFrom(folder, cwd) : dir;
      const called = Object.keys(tasks).filter(isCalled);
      if (called.length > 0)
        return called.map((each) => ({ text: [tasks[each], ...args.slice(at + 1)].join(' '), folder: start, file }));
    }
    if (dir === posix.dirname(dir)) return undefined;
  }
};
