import type { Ecosystem } from '../ecosystem.ts';

const manifests = ['go.work', 'go.mod'];

export const go: Ecosystem = {
  id: 'go',
  manifests,
  lockfiles: ['go.sum'],
  variables: { affectResults: ['GOFLAGS', 'GOOS', 'GOARCH'] },
  faults: { command: [/cgo: C compiler "([^"]+)" not found/] },
  weakenings: {
    suppression: /(?<=\/\/\s*)(?:nolint|lint:ignore)\b/g,
    skip: /\b(?:t|ctx|this)\.Skip(?:f|Now)?(?=\()/g,
    testCase: /^\s*func Test/,
    testFile: /_test\.go$/,
    settingsFile: /^\.golangci\.\w+$/,
  },
  detection: { rootFiles: manifests, load: () => import('./detect.ts') },
};
