/** How a project runs rustfmt. */
import { posix } from 'node:path';
import type { Chosen } from '../choosing/chooser.ts';
import type { Formatter } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { tomlTable } from '../tables.ts';

interface CargoManifest {
  package?: { edition?: string | object };
  workspace?: { package?: { edition?: string } };
}

const parseManifest = (text: string): CargoManifest => tomlTable(text);

/** By itself rustfmt takes every file for the 2015 edition. Crates of another edition than most are left alone. */
export function rustfmt(files: ProjectFiles, checks: Chosen[]): Formatter {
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
  const commands = checks.flatMap((check) => check.commands.map(({ words }) => words.join(' ')));
  const check = withChannel(commands.find((line) => /^cargo (?:\+\S+ )?fmt/.test(line)) ?? '', files);
  const [channel = '', settings = ''] = [/ \+\S+/, / --config[= ]\S+/].map((flag) => flag.exec(check)?.[0]);
  const format = `rustfmt${channel} --edition ${edition}${settings} {file}`;
  return { name: 'rustfmt', extensions: ['rs'], format, exclude };
}

/** The most used of the settings that the stable rustfmt passes over, so that it would format in another way. */
const nightlySetting =
  /^(?:unstable_features|imports_granularity|group_imports|imports_layout|wrap_comments|format_code_in_doc_comments|format_strings|normalize_comments|reorder_impl_items|brace_style|trailing_comma|ignore) *=/m;

/** CI's `cargo fmt` may be the nightly one without saying so, because its job has installed no other. */
export function withChannel(command: string, files: ProjectFiles): string {
  const isNightly =
    nightlySetting.test(files.read('rustfmt.toml', '.rustfmt.toml')) &&
    files.automation().includes('nightly') &&
    !files.read('rust-toolchain.toml', 'rust-toolchain').includes('nightly');
  return isNightly ? command.replace(/^cargo fmt\b/, 'cargo +nightly fmt') : command;
}
