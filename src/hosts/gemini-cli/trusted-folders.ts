import { dirname } from 'node:path';
import { isInside } from '../../platform/paths.ts';
import { readSettingsOrEmpty } from '../installers/installer.ts';

/** Reads a trustedFolders.json, which Qwen Code keeps too. The nearest folder decides. */
export function isTrustedIn(file: string, root: string): boolean {
  const [nearest] = Object.entries(readSettingsOrEmpty(file))
    .filter(([folder, level]) => isInside(level === 'TRUST_PARENT' ? dirname(folder) : folder, root))
    .sort(([a], [b]) => b.length - a.length);
  return nearest !== undefined && nearest[1] !== 'DO_NOT_TRUST';
}
