import type { Ecosystem } from '../ecosystem.ts';

export const rust: Ecosystem = {
  id: 'rust',
  manifests: ['Cargo.toml'],
  lockfiles: ['Cargo.lock'],
  // Cargo rebuilds whatever is missing from its folder.
  ignored: { leftovers: ['target'] },
  tools: { analysers: [/^(?:cargo (?:\+\S+ )?(?:check|clippy|fmt)|rustfmt)(?: |$)/] },
  // A build folder outside the project would be shared with the working tree.
  variables: { inCopy: ({ root }) => ({ CARGO_TARGET_DIR: `${root}/target` }) },
  faults: {
    command: [
      /^error: no such command: `([^`]+)`/m,
      /^error: '([\w-]+)' is not installed for the toolchain/m,
      /^error: linker `([^`]+)` not found/m,
    ],
  },
  settingsFile: /^\.?(clippy|rustfmt)\.toml$/,
  scripts: () => import('./scripts.ts'),
  footprint: () => import('./footprint.ts'),
  weakenings: () => import('./weakenings.ts'),
  detection: { rootFiles: ['Cargo.toml'], load: () => import('./detect.ts') },
  catalog: () => import('./catalog.ts'),
};
