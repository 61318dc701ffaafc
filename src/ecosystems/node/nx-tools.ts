/** The tools behind Nx's own executors and plug-ins, as the commands that do the same in a project's folder. */

const eslint = 'eslint .';
const jest = 'jest --passWithNoTests';
const vitest = 'vitest run --passWithNoTests';

/** By their names without `@nx/` or `@nrwl/`. The builders are not here: no one command does what they do. */
const executors: Record<string, string> = {
  'eslint:lint': eslint,
  'linter:eslint': eslint,
  '@angular-eslint/builder:lint': eslint,
  'jest:jest': jest,
  '@angular-builders/jest:run': jest,
  'vite:test': vitest,
  'vitest:test': vitest,
  '@analogjs/vitest-angular:test': vitest,
  'cypress:cypress': 'cypress run',
  'playwright:playwright': 'playwright test',
  '@angular-devkit/build-angular:karma': 'karma start --single-run',
  '@angular/build:karma': 'karma start --single-run',
  'nx:noop': 'true',
};

const shortName = (name: string): string => name.replace(/^@(?:nx|nrwl)\//, '');

export const commandOfExecutor = (executor: string): string | undefined => executors[shortName(executor)];

/** A target that a plug-in gives to each project with a certain settings file. */
export interface InferredTarget {
  /** The path to the option that names the target. */
  option: string;
  usualName?: string;
  files: string[];
  command: string;
}

const settingsOf = (...tools: string[]): string[] =>
  tools.flatMap((tool) => ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map((ending) => `${tool}.config.${ending}`));

function target(usualName: string, files: string[], command: string, option = `${usualName}TargetName`) {
  return { option, usualName, files, command };
}
const builds = (tool: string, command = `${tool} build`): InferredTarget => target('build', settingsOf(tool), command);
const checksTypes = (tool: string): InferredTarget => target('typecheck', settingsOf(tool), 'tsc --noEmit');
const runsVitest = target('test', settingsOf('vitest', 'vite'), vitest);

const plugins: Record<string, InferredTarget[]> = {
  eslint: [target('lint', ['project.json', 'package.json'], eslint, 'targetName')],
  jest: [target('test', settingsOf('jest'), jest, 'targetName')],
  vitest: [runsVitest],
  vite: [builds('vite'), runsVitest, checksTypes('vite')],
  'js/typescript': [
    target('typecheck', ['tsconfig.json'], 'tsc --build --emitDeclarationOnly', 'typecheck.targetName'),
    { option: 'build.targetName', files: ['tsconfig.lib.json'], command: 'tsc --build tsconfig.lib.json' },
  ],
  next: [builds('next')],
  nuxt: [builds('nuxt')],
  remix: [builds('remix'), checksTypes('remix')],
  'react/router-plugin': [builds('react-router'), checksTypes('react-router')],
  rollup: [builds('rollup', 'rollup -c')],
  rsbuild: [builds('rsbuild'), checksTypes('rsbuild')],
  rspack: [builds('rspack')],
  webpack: [builds('webpack')],
  cypress: [target('e2e', settingsOf('cypress'), 'cypress run', 'targetName')],
  playwright: [target('e2e', settingsOf('playwright'), 'playwright test', 'targetName')],
};

/** Nothing for a plug-in that is not known. */
export const targetsOfPlugin = (plugin: string): InferredTarget[] | undefined =>
  plugins[shortName(plugin).replace(/\/plugin$/, '')];
