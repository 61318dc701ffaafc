import { posix } from 'node:path';
import type { Detect, DetectedCheck, Formatter } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { tomlTable } from '../tables.ts';

interface CargoManifest {
  package?: { edition?: string | object };
  workspace?: { package?: { edition?: string } };
}

const parseManifest = (text: string): CargoManifest => tomlTable(text);

/** By itself rustfmt takes every file for the 2015 edition. Crates of another edition than most are left alone. */
function rustfmt(files: ProjectFiles): Formatter {
  const shared = parseManifest(files.read('Cargo.toml')).workspace?.package?.edition;
  const crates = files
    .paths()
    .filter((path) => posix.basename(path) === 'Cargo.toml')
    .flatMap((path) => {
      const own = parseManifest(files.read(path)).package;
      const edition = typeof own?.edition === 'object' ? shared : own?.edition;
      return own ? { folder: posix.dirname(path), edition: edition ?? '2015' } : [];
    });
  const count = (edition: string): number => crates.filter((crate) => crate.edition === edition).length;
  const main =
    crates.find(({ folder }) => folder === '.') ?? crates.toSorted((a, b) => count(b.edition) - count(a.edition))[0];
  const edition = main?.edition ?? shared ?? '2015';
  const exclude = crates.filter((crate) => crate.edition !== edition).map(({ folder }) => folder);
  return { name: 'rustfmt', extensions: ['rs'], format: `rustfmt --edition ${edition} {file}`, exclude };
}

export const detect: Detect = (files) => {
  if (!files.find('Cargo.toml')) return undefined;
  const manifest = files.read('Cargo.toml').replace(/#.*/g, '');
  // A pre-commit hook has its arguments in a list, on a line of their own.
  const automation = files
    .automation()
    .replace(/#.*/g, '')
    .replace(
      /\bid: (?:cargo-)?(fmt|clippy)\b(?:\s+args:(.*))?/g,
      (_, id, args = '') => `cargo ${id} ${args.replace(/[^\w-]+/g, ' ')}`,
    );
  const manifests = files.read(...files.paths().filter((path) => posix.basename(path) === 'Cargo.toml'));
  const isDeclared = (feature: string): boolean => new RegExp(`^${feature} *= *\\[`, 'm').test(manifests);
  const featuresOf = (verbs: string): string => {
    const lines = automation.match(new RegExp(`\\bcargo (?:\\+\\S+ )?(?:${verbs}) .*`, 'g')) ?? [];
    if (lines.some((line) => line.includes('--all-features'))) return ' --all-features';
    // The features of different runs may exclude each other, and those of one package are not the workspace's.
    const named = lines
      .filter((line) => !/ (?:-p|--package|--manifest-path|--no-default-features|--target)[= ]|\$/.test(`${line} `))
      .map((line) => / (?:--features|-F)[= ](?:"([\w, /-]+)"|'([\w, /-]+)'|([\w,/-]+))/.exec(line)?.slice(1).join(''))
      .map((list) => list?.split(/[ ,]+/) ?? [])
      .find((list) => list.length > 0 && list.every((name) => isDeclared(name) && !/nightly|unstable/.test(name)));
    return named ? ` --features ${named.join(',')}` : '';
  };
  // Such a feature switches on tests that need a service.
  const gatesTests = /^[\w-]*(?:test|integ|e2e|live|network|online|docker)[\w-]* *= *\[/m.test(manifests);
  const all = /^\[workspace[\].]/m.test(manifest) ? ' --workspace' : '';
  const usesClippy =
    files.find('clippy.toml', '.clippy.toml') || /\blints\.clippy\b/.test(manifest) || /clippy/.test(automation);
  const usesRustfmt = files.find('rustfmt.toml', '.rustfmt.toml') || /cargo(?: \+\S+)? fmt|rustfmt/.test(automation);
  const clippyLine = /\bclippy\b.* (?:-D|--deny).*/.exec(automation)?.[0] ?? '';
  const levels = [...clippyLine.matchAll(/ (?:-([ADW]) ?|--(allow|deny|warn)[= ])([\w:-]+)/g)].map(
    ([, short, long = '', lint]) => `-${short ?? long.charAt(0).toUpperCase()} ${lint}`,
  );
  const strictly = levels.length > 0 ? ` -- ${levels.join(' ')}` : '';
  // Lints that CI denies for the product alone, such as that of `unwrap`, would fail its tests.
  const sparesTests =
    levels.some((level) => /^-[DW] clippy::/.test(level)) && !/--all-targets|--tests/.test(clippyLine);

  // Clippy does all that `cargo check` does.
  const compile: DetectedCheck = usesClippy
    ? {
        name: 'lint',
        run: `cargo clippy${all}${sparesTests ? '' : ' --all-targets'}${featuresOf('clippy|check|build')}${strictly}`,
      }
    : { name: 'check', run: `cargo check${all} --all-targets${featuresOf('check|build|test')}` };
  const components = [usesClippy && 'clippy', usesRustfmt && 'rustfmt'].filter(Boolean).join(' ');
  return {
    label: 'Rust',
    checks: [
      ...(usesRustfmt ? [{ name: 'format', run: 'cargo fmt --all --check' }] : []),
      compile,
      {
        name: 'test',
        run: `cargo test${all}${gatesTests ? '' : featuresOf('test|nextest run')} --no-fail-fast`,
        heavy: true,
      },
    ],
    formatter: rustfmt(files),
    setup: [
      files.find('rust-toolchain.toml', 'rust-toolchain')
        ? { run: 'rustup toolchain install' }
        : { run: 'rustup update stable && rustup default stable' },
      ...(components ? [{ run: `rustup component add ${components}` }] : []),
    ],
  };
};
