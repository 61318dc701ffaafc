import type { Detect, DetectedCheck } from '../detection.ts';

export const detect: Detect = (files) => {
  if (!files.find('Cargo.toml')) return undefined;
  const manifest = files.read('Cargo.toml');
  const automation = files.automation();
  const all = /^\[workspace[\].]/m.test(manifest) ? ' --workspace' : '';
  const usesClippy = files.find('clippy.toml', '.clippy.toml') || /clippy/.test(manifest + automation);
  const usesRustfmt = files.find('rustfmt.toml', '.rustfmt.toml') || /cargo(?: \+\S+)? fmt|rustfmt/.test(automation);
  const strictly = /clippy.*(?:-D|--deny) ?warnings/.test(automation) ? ' -- -D warnings' : '';

  // Clippy does all that `cargo check` does.
  const compile: DetectedCheck = usesClippy
    ? { name: 'lint', run: `cargo clippy${all} --all-targets${strictly}` }
    : { name: 'check', run: `cargo check${all} --all-targets` };
  const edition = /^edition\s*=\s*["'](\d{4})/m.exec(manifest)?.[1] ?? '2015';
  const components = [usesClippy && 'clippy', usesRustfmt && 'rustfmt'].filter(Boolean).join(' ');
  return {
    label: 'Rust',
    checks: [
      ...(usesRustfmt ? [{ name: 'format', run: 'cargo fmt --all --check' }] : []),
      compile,
      { name: 'test', run: `cargo test${all} --no-fail-fast`, after: [compile.name], heavy: true },
    ],
    formatter: { name: 'rustfmt', extensions: ['rs'], format: `rustfmt --edition ${edition} {file}` },
    setup: [
      files.find('rust-toolchain.toml', 'rust-toolchain')
        ? { run: 'rustup toolchain install' }
        : { run: 'rustup update stable && rustup default stable' },
      ...(components ? [{ run: `rustup component add ${components}` }] : []),
    ],
  };
};
