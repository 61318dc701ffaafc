import type { Ecosystem } from '../ecosystem.ts';

const lintTables = /^\[(workspace\.)?lints.*(\n(?!\[).*)*/gm;

export const rust: Ecosystem = {
  id: 'rust',
  manifests: ['Cargo.toml'],
  lockfiles: ['Cargo.lock'],
  variables: { affectResults: ['RUSTFLAGS', 'RUSTUP_TOOLCHAIN'] },
  faults: {
    command: [
      /^error: no such command: `([^`]+)`/m,
      /^error: '([\w-]+)' is not installed for the toolchain/m,
      /^error: linker `([^`]+)` not found/m,
    ],
  },
  weakenings: {
    suppression: /#!?\[(?:allow|expect)\(/g,
    skip: /#\[ignore\b/g,
    testCase: /^\s*#\[(?:\w+::)?test\b/,
    testFile: /(^|\/)tests?\/[^/]*\.rs$/,
    inlineTests: /\.rs$/,
    settingsFile: /^\.?(clippy|rustfmt)\.toml$/,
    manifestSettings: { file: 'Cargo.toml', read: (text) => ({ '': text?.match(lintTables)?.join().trim() }) },
  },
  detection: { rootFiles: ['Cargo.toml'], load: () => import('./detect.ts') },
};
