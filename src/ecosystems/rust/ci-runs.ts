/** What CI asks of Cargo besides the steps that become checks as they stand. */
import { readYaml } from '../choosing/automation/yaml-files.ts';
import { argumentsOf, commandsInCi, isConstant, rootOf, spelled } from '../ci-commands.ts';
import { ciFiles, type ProjectFiles, workflowsIn } from '../project-files.ts';
import { tableAt, tablesIn, textsIn } from '../tables.ts';

const takesValue = /^(?:-[pF]|--(?:features|package|exclude|bin|example))$/;
const selects = /^--(?:(?:all|no-default)-features|workspace|all|lib|bins|tests|examples|benches|all-targets|locked)$/;
const changesNothing = /^(?:-[vqr]+|--(?:verbose|quiet|release))$/;

/** CI's builds of this project that differ only in their features, packages and targets. */
export async function buildsInCi(files: ProjectFiles): Promise<string[]> {
  const benches = files.paths().filter((path) => /(?:^|\/)benches\/.*\.rs$/.test(path));
  const forNightly = files.read(...benches).includes('#![feature(') ? /nightly|--benches|--all-targets/ : /nightly/;
  return (await commandsInCi(files, /^cargo (?:build|check)(?: |$)/)).flatMap((command) => {
    const args = argumentsOf(command, takesValue).filter(([word], at) => at > 0 && !changesNothing.test(word));
    const text = ['cargo check', ...spelled(args)].join(' ');
    const isPlain = args.every(([word]) => takesValue.test(word) || selects.test(word));
    return command.folder === '.' && isPlain && isConstant(text) && !forNightly.test(text) ? text : [];
  });
}

export function isTestedInCi(files: ProjectFiles): boolean {
  const root = rootOf(files);
  const tests = /^[^#\n]*\b(?:cargo (?:\+\S+ )?(?:test|nextest|llvm-cov|tarpaulin)|(?:make|just) test)\b/m;
  return tests.test(root.read(...ciFiles, ...workflowsIn(root)));
}

/** The flags for the lints that an action for Clippy is given as inputs. */
export function lintsOfAction(files: ProjectFiles): string[] {
  const root = rootOf(files);
  const isRequired = (holder: Record<string, unknown>): boolean => holder['continue-on-error'] !== true;
  const step = workflowsIn(root)
    .flatMap((path) => tablesIn(readYaml(root, path).jobs).filter(isRequired))
    .flatMap(({ steps }) => tablesIn(steps).filter(isRequired))
    .find(({ uses, with: inputs }) => /clippy/.test(String(uses)) && tableAt(inputs).deny);
  // The actions of this name take Clippy's lints without their prefix.
  const prefix = /\/clippy-check/.test(String(step?.uses)) ? 'clippy::' : '';
  return Object.entries({ warn: '-W', allow: '-A', deny: '-D' }).flatMap(([input, flag]) =>
    textsIn(tableAt(step?.with)[input])
      .filter(isConstant)
      .flatMap((list) => list.match(/[\w:-]+/g) ?? [])
      .map((lint) => `${flag} ${/^warnings$|::/.test(lint) ? '' : prefix}${lint}`),
  );
}
