import type { ProjectFiles } from '../project-files.ts';
import type { Manifest } from './manifest.ts';
import { type PackageManager, packageManagerOf } from './package-manager.ts';

/** How the project's package manager is asked to run things. */
export interface PackageCommands {
  manager: PackageManager;
  /** Yarn 2 and later. */
  modernYarn: boolean;
  script(name: string, ...args: string[]): string;
  /** Runs the script in each workspace package that has it, and goes on after a failure. */
  inPackages(name: string): string;
  /** Runs a command line whose programs come from the project's dependencies. */
  program(command: string): string;
}

export async function packageCommandsFor(files: ProjectFiles, manifest: Manifest): Promise<PackageCommands> {
  const manager = await packageManagerOf(files.root);
  const yarnMajor = Number(/^yarn@(\d+)/.exec(manifest.packageManager ?? '')?.[1]);
  const modernYarn = manager === 'yarn' && (yarnMajor > 1 || /^__metadata:/m.test(files.read('yarn.lock')));
  const plugAndPlay = modernYarn && !/^nodeLinker:\s*["']?(?:node-modules|pnpm)/m.test(files.read('.yarnrc.yml'));
  return {
    manager,
    modernYarn,
    script: (name, ...args) =>
      [manager, 'run', name, ...(manager === 'npm' && args.length > 0 ? ['--'] : []), ...args].join(' '),
    inPackages(name) {
      if (manager === 'pnpm') return `pnpm -r --no-bail run ${name}`;
      if (manager === 'bun') return `bun run --filter "*" ${name}`;
      // With one job, its default on two cores, Yarn stops at the first failure. -vv names the package on each line.
      if (modernYarn) return `yarn workspaces foreach ${name === 'build' ? '-Aptvv' : '-Apvv'} -j 4 run ${name}`;
      // Also for Yarn 1, whose own command stops at the first package that fails or lacks the script.
      return `npm run ${name} --workspaces --if-present`;
    },
    // Checks have node_modules/.bin on their PATH, which Plug'n'Play does not make.
    program: (command) => (plugAndPlay && !command.startsWith('yarn ') ? `yarn exec ${command}` : command),
  };
}
