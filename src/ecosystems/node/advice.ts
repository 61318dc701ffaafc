import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../exec/find-program.ts';
import { foldersUpToTop } from '../../platform/repository.ts';
import type { Advise } from '../faults.ts';
import { projectFiles } from '../project-files.ts';
import { declaredVersions, readManifest } from './manifest.ts';
import { isPackageManager, packageManagerOf } from './package-manager.ts';

/** Plug'n'Play keeps no files that could show one package to be missing. */
const isInstalled = (folder: string, name: string): boolean =>
  foldersUpToTop(folder).some(
    (each) => existsSync(join(each, 'node_modules', name)) || existsSync(join(each, '.pnp.cjs')),
  );

export const advise: Advise = async (fault, { root, folder, toolchain, workspace }) => {
  if (fault.kind === 'network') return undefined;
  if (fault.kind !== 'command' && fault.ecosystem !== 'node') return undefined;
  if (fault.kind === 'runtime')
    return (
      toolchain.problem ?? {
        problem: `It cannot run on Node ${toolchain.node.version}.`,
        fix: 'Install the version that it needs, or set "node" in turngate.jsonc.',
      }
    );
  const { kind, name } = fault;
  if (kind === 'script')
    return {
      problem: `There is no script "${name}".`,
      fix: 'Add it to package.json, or correct the check in turngate.jsonc.',
    };
  if (kind === 'command' && (isPackageManager(name) || name === 'node') && !findProgram(name, toolchain.path))
    return undefined;

  const folders = [folder, '.', ...(await workspace()).packages.map(({ dir }) => dir)].map((dir) => join(root, dir));
  const lacksInstall = folders.some((each) => {
    const declared = Object.keys(declaredVersions(readManifest(each)));
    return kind === 'module'
      ? declared.includes(name) && !isInstalled(each, name)
      : declared.length > 0 && !isInstalled(each, '.bin');
  });
  if (!lacksInstall) return undefined;
  return {
    problem:
      kind === 'module'
        ? `The dependency "${name}" is not installed.`
        : `"${name}" was not found, and the dependencies are not installed.`,
    fix: `Run \`${await packageManagerOf(root, projectFiles(root, {}).automation())} install\`.`,
  };
};
