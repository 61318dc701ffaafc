/** Which Node version a project asks for. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { nvmFolder } from './installed-versions.ts';

export interface NodeRequirement {
  /** A semver range. */
  range: string;
  /** Where it is written. */
  source: string;
}

const ltsLines: Record<string, string> = {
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
    // Dropping NULs and marks reads the UTF-16 that PowerShell's `>` writes.
    return readFileSync(file, 'utf8').replace(/[\0\uFEFF\uFFFD]/g, '');
  } catch {
    return '';
  }
}

/** Follows nvm's aliases; words such as `node` and `system` ask for nothing in particular. */
export function rangeFor(word: string | undefined, depth = 0): string | undefined {
  if (!word || depth > 5) return undefined;
  if (/^v?\d/.test(word)) return word.replace(/^v/, '');
  return (
    ltsLines[word.toLowerCase().replace('lts/', '')] ??
    rangeFor(textOf(join(nvmFolder(), 'alias', word)).trim(), depth + 1)
  );
}

function manifestIn(folder: string): { volta?: { node?: unknown }; engines?: { node?: unknown } } {
  try {
    return JSON.parse(textOf(join(folder, 'package.json'))) ?? {};
  } catch {
    return {};
  }
}

function wishIn(folder: string): NodeRequirement | undefined {
  const firstWord = (name: string): string | undefined => /^[ \t]*([^\s#]+)/m.exec(textOf(join(folder, name)))?.[1];
  const manifest = manifestIn(folder);
  const candidates: [string, unknown][] = [
    ['.nvmrc', rangeFor(firstWord('.nvmrc'))],
    ['.node-version', rangeFor(firstWord('.node-version'))],
    ['.tool-versions', rangeFor(/^node(?:js)?[ \t]+(\S+)/m.exec(textOf(join(folder, '.tool-versions')))?.[1])],
    ['"volta" in package.json', manifest.volta?.node],
    ['"engines" in package.json', manifest.engines?.node],
  ];
  for (const [source, range] of candidates) if (typeof range === 'string') return { range, source };
  return undefined;
}

/** The nearest wish, from the project's root up to the top of its repository. */
export function requiredNode(folder: string): NodeRequirement | undefined {
  const atTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return wishIn(folder) ?? (atTop ? undefined : requiredNode(dirname(folder)));
}
