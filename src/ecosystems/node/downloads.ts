/** Whether `npx` or one of its kin would fetch a program before it starts it. */
import { foldersAbove } from '../../platform/paths.ts';
import type { Catalog, HazardInSettings } from '../choosing/catalog.ts';
import { type ProjectFiles, rootOf } from '../project-files.ts';
import type { Command } from '../scripts.ts';
import { node } from './index.ts';

/** The packages of the programs that are named otherwise. */
const packageOf: Record<string, string> = {
  tsc: 'typescript',
  tsgo: 'native-preview',
  'svelte-kit': 'kit',
  nuxi: 'nuxt',
  'nuxt-module-build': 'module-builder',
  attw: '@arethetypeswrong/cli',
  depcruise: 'dependency-cruiser',
  ng: '@angular/cli',
  nest: '@nestjs/cli',
  vp: 'vite-plus',
};

function isDeclared({ words: [program = ''], launcher = '', folder }: Command, root: ProjectFiles): boolean {
  const name = / (?:-p|--package)[= ](\S+)/.exec(launcher)?.[1] ?? packageOf[program] ?? program;
  const declared = new RegExp(`(?:^|["'/@ ])${name.replace(/[^\w-]/g, '.')}(?:-cli|/\\w+)?(?:["']?: *["{[]|@)`, 'm');
  return foldersAbove(folder).some((each) =>
    declared.test(root.below(each).read('package.json', ...(node.lockfiles ?? []))),
  );
}

const neverFetches = / --no(?:-install)? /;

export const downloadsItself: Catalog['downloadsItself'] = (command, root) => {
  const { launcher = '' } = command;
  if (!/\b(?:npx|bunx|pnpx|dlx|bun x|(?<!p)npm (?:exec|x))\b/.test(launcher) || neverFetches.test(launcher))
    return false;
  // The installed package is used if it has the version that is asked for.
  const [, name, version] = / (\S+)@([\w^~]\S*)/.exec(launcher) ?? [];
  const asksForOther =
    name !== undefined &&
    !root.read('package.json', `${command.folder}/package.json`).includes(`"${name}": "${version}"`);
  return /\b(?:dlx|pnpx) /.test(launcher) || asksForOther || version === 'latest' || !isDeclared(command, root);
};

/** `npx --no-install` fails for a tool that the project does not have. */
export const lacksTool: HazardInSettings = (command, files) => {
  if (!neverFetches.test(command.launcher ?? '')) return undefined;
  const root = rootOf(files);
  return isDeclared(command, root) ? undefined : { why: 'is not among the dependencies of the project' };
};
