import { join } from 'node:path';
import { readText } from '../../platform/text.ts';

type Versions = Record<string, string>;

export interface Manifest {
  name?: string;
  version?: string;
  main?: unknown;
  module?: unknown;
  types?: unknown;
  exports?: unknown;
  packageManager?: string;
  engines?: { node?: unknown };
  volta?: { node?: unknown };
  scripts?: Record<string, string>;
  wireit?: unknown;
  workspaces?: string[] | { packages?: string[] };
  dependencies?: Versions;
  devDependencies?: Versions;
  peerDependencies?: Versions;
  optionalDependencies?: Versions;
}

export function parseManifest(text: string | undefined): Manifest | undefined {
  try {
    return text === undefined ? undefined : (JSON.parse(text) ?? undefined);
  } catch {
    return undefined;
  }
}

/** A folder's package.json, if it has one that parses. */
export function readManifest(folder: string): Manifest | undefined {
  try {
    return parseManifest(readText(join(folder, 'package.json')));
  } catch {
    return undefined;
  }
}

export function declaredVersions(manifest: Manifest | undefined): Versions {
  return {
    ...manifest?.peerDependencies,
    ...manifest?.optionalDependencies,
    ...manifest?.devDependencies,
    ...manifest?.dependencies,
  };
}
