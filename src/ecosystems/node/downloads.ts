/** Whether `npx` or one of its kin would fetch a program before it starts it. */
import { foldersAbove } from '../../platform/paths.ts';
import type { Catalog } from '../choosing/catalog.ts';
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

export const downloadsItself: Catalog['downloadsItself'] = ({ words: [program = ''], launcher = '', folder }, root) => {
  if (!/\b(?:npx|bunx|pnpx|dlx|bun x)\b/.test(launcher) || / --no(?:-install)? /.test(launcher)) return false;
  if (/\b(?:dlx|pnpx) |\S@[\w^~]/.test(launcher)) return true;
  const name = / (?:-p|--package)[= ](\S+)/.exec(launcher)?.[1] ?? packageOf[program] ?? program;
  const declared = new RegExp(`(?:^|["'/@ ])${name.replace(/[^\w-]/g, '.')}(?:-cli|/\\w+)?(?:["']?: *["{[]|@)`, 'm');
  return ![folder, ...foldersAbove(folder), '.'].some((each) =>
    declared.test(root.below(each).read('package.json', ...(node.lockfiles ?? []))),
  );
};
