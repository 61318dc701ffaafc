/** Which Node version a project asks for. */
import { join } from 'node:path';
import { foldersUpToTop } from '../../platform/repository.ts';
import { readText } from '../../platform/text.ts';
import { nvmFolder } from './installed-versions.ts';
import { readManifest } from './manifest.ts';

export interface NodeRequirement {
  /** A semver range. */
  range: string;
  /** Where it is written. */
  source: string;
}

const ltsReleases: Record<string, string> = {
  erbium: '12',
  fermium: '14',
  gallium: '16',
  hydrogen: '18',
  iron: '20',
  jod: '22',
  krypton: '24',
};

function textOf(file: string): string {
  try {
    return readText(file);
  } catch {
    return '';
  }
}

/** Follows nvm's aliases; words such as `node` and `system` ask for nothing in particular. */
export function rangeFor(word: string | undefined, env: NodeJS.ProcessEnv, depth = 0): string | undefined {
  if (!word || depth > 5) return undefined;
  if (/^v?\d/.test(word)) return word.replace(/^v/, '');
  return (
    ltsReleases[word.toLowerCase().replace('lts/', '')] ??
    rangeFor(textOf(join(nvmFolder(env), 'alias', word)).trim(), env, depth + 1)
  );
}

function requirementIn(folder: string, env: NodeJS.ProcessEnv): NodeRequirement | undefined {
  const firstWord = (name: string): string | undefined => /^[ \t]*([^\s#]+)/m.exec(textOf(join(folder, name)))?.[1];
  const manifest = readManifest(folder);
  const candidates: [string, unknown][] = [
    ['.nvmrc', rangeFor(firstWord('.nvmrc'), env)],
    ['.node-version', rangeFor(firstWord('.node-version'), env)],
    ['.tool-versions', rangeFor(/^node(?:js)?[ \t]+(\S+)/m.exec(textOf(join(folder, '.tool-versions')))?.[1], env)],
    ['"volta" in package.json', manifest?.volta?.node],
    ['"engines" in package.json', manifest?.engines?.node],
  ];
  for (const [source, range] of candidates) if (typeof range === 'string') return { range, source };
  return undefined;
}

/** The nearest requirement, from the project's root up to the top of its repository. */
export function requiredNode(root: string, env: NodeJS.ProcessEnv): NodeRequirement | undefined {
  for (const folder of foldersUpToTop(root)) {
    const requirement = requirementIn(folder, env);
    if (requirement) return requirement;
  }
  return undefined;
}
