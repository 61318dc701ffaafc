import type { WorkflowStep } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { Manifest } from './manifest.ts';
import type { PackageCommands } from './package-commands.ts';

export function nodeSetup(files: ProjectFiles): Extract<WorkflowStep, { uses: string }> {
  const file =
    files.find('.nvmrc', '.node-version') ?? (/^node(?:js)?\s/m.test(files.read('.tool-versions')) && '.tool-versions');
  const manifest = /"(?:volta|engines)":\s*\{[^}]*"node"/.test(files.read('package.json')) && 'package.json';
  const source = file || manifest;
  const version: Record<string, string> = source
    ? { 'node-version-file': files.prefix + source }
    : { 'node-version': 'lts/*' };
  // The action's cache needs the package manager on PATH and a lockfile at the top, and fails without them.
  return { uses: 'actions/setup-node@v6', with: { ...version, 'package-manager-cache': false } };
}

export function workflowSetup(files: ProjectFiles, manifest: Manifest, commandFor: PackageCommands): WorkflowStep[] {
  const node = nodeSetup(files);
  if (commandFor.manager === 'pnpm') {
    const version: Record<string, string> = manifest.packageManager
      ? { package_json_file: `${files.prefix}package.json` }
      : { version: /^lockfileVersion: '?6/m.test(files.read('pnpm-lock.yaml')) ? '8' : '10' };
    return [{ uses: 'pnpm/action-setup@v4', with: version }, node, { run: 'pnpm install' }];
  }
  if (commandFor.manager === 'bun')
    return [node, { uses: 'oven-sh/setup-bun@v2' }, { run: 'bun install --frozen-lockfile' }];
  if (commandFor.modernYarn) {
    return [
      node,
      { run: 'npm install --global --force corepack && corepack enable' },
      { run: 'yarn install --immutable' },
    ];
  }
  if (commandFor.manager === 'yarn') return [node, { run: 'yarn install --frozen-lockfile' }];
  const locked = files.find('package-lock.json', 'npm-shrinkwrap.json');
  return [node, { run: locked ? 'npm ci' : 'npm install --no-package-lock' }];
}
