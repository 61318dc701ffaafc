// An npm workspace of real code: six TanStack packages, whose npm tarballs hold their TypeScript sources.
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { pinnedTools } from '../../test/support/pinned-tools.js';
import { Project } from '../project.mjs';

export const toolVersions = { typescript: '7.1.2', oxlint: '1.99.0', wireit: '0.15.0' };

const persisters = ['query-core', 'query-persist-client-core'];
export const packages = {
  'query-core': { version: '5.104.4', needs: [] },
  'query-persist-client-core': { version: '5.104.4', needs: ['query-core'] },
  'query-sync-storage-persister': { version: '5.104.4', needs: persisters },
  'query-async-storage-persister': { version: '5.104.4', needs: persisters },
  'table-core': { version: '8.21.3', needs: [] },
  'virtual-core': { version: '3.22.2', needs: [] },
};

/** Every contender runs these two: the first at the root, the second in a package. */
export const lint = 'oxlint packages';
export const build = 'tsc';

const scoped = (names) => Object.fromEntries(names.map((name) => [`@tanstack/${name}`, packages[name].version]));

const unfollowedRules = [
  ...['no-unsafe-optional-chaining', 'no-unused-expressions', 'no-unused-vars', 'no-useless-rename'],
  ...['oxc/const-comparisons', 'oxc/only-used-in-recursion'],
  ...['unicorn/no-new-array', 'unicorn/no-useless-fallback-in-spread', 'unicorn/no-useless-spread'],
];

const rootFiles = {
  'package.json': { name: 'workspace', private: true, workspaces: ['packages/*'] },
  '.gitignore': 'dist\n.wireit\nnode_modules\n',
  'README.md': '# Workspace\n',
  'docs/guide.md': '# Guide\n',
  'tsconfig.base.json': {
    compilerOptions: {
      target: 'es2022',
      module: 'esnext',
      moduleResolution: 'bundler',
      types: ['node'],
      strict: true,
      declaration: true,
      skipLibCheck: true,
    },
  },
  '.oxlintrc.json': {
    categories: { correctness: 'error' },
    rules: Object.fromEntries(unfollowedRules.map((rule) => [rule, 'off'])),
  },
};

function addPackage(project, name, modules) {
  const folder = `packages/${name}`;
  const { version, needs } = packages[name];
  fs.cpSync(join(modules, '@tanstack', name, 'src'), project.path(`${folder}/src`), { recursive: true });
  project.write({
    [`${folder}/README.md`]: `# ${name}\n`,
    [`${folder}/package.json`]: {
      name: `@tanstack/${name}`,
      version,
      type: 'module',
      types: 'src/index.ts',
      dependencies: scoped(needs),
    },
    [`${folder}/tsconfig.json`]: {
      extends: '../../tsconfig.base.json',
      compilerOptions: { rootDir: 'src', outDir: 'dist' },
      include: ['src'],
    },
  });
  fs.symlinkSync(`../../${folder}`, project.path(`node_modules/@tanstack/${name}`));
}

export function newWorkspace() {
  const modules = pinnedTools('workspace', {
    ...toolVersions,
    '@types/node': '20.19.43',
    ...scoped(Object.keys(packages)),
  });
  const project = new Project({ files: rootFiles });
  fs.mkdirSync(project.path('node_modules/@tanstack'), { recursive: true });
  for (const name of ['@types', '.bin']) fs.symlinkSync(join(modules, name), project.path(`node_modules/${name}`));
  for (const name of Object.keys(packages)) addPackage(project, name, modules);
  project.env.PATH = project.path('node_modules/.bin') + delimiter + project.env.PATH;
  return project;
}

/** Changes a file's text, and fails if that changes nothing. */
export function rewrite(project, file, change) {
  const before = project.read(file);
  const after = change(before);
  if (after === before) throw new Error(`the scripted edit does not fit ${file}`);
  project.write({ [file]: after });
}
