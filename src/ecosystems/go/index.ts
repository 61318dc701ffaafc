import type { Ecosystem } from '../ecosystem.ts';

const manifests = ['go.work', 'go.mod'];

export const go: Ecosystem = {
  id: 'go',
  manifests,
  lockfiles: ['go.sum'],
  tools: {
    analysers: [/^(?:go (?:vet|build)|gofmt|gofumpt|goimports|golangci-lint|staticcheck|revive)(?: |$)/],
    compilers: [/^go build .*-o /],
  },
  faults: { command: [/cgo: C compiler "([^"]+)" not found/], network: [/dial tcp: lookup ([\w.-]+)/] },
  weakenings: {
    suppression: /(?<=\/\/\s*)(?:nolint|lint:ignore)\b/g,
    skip: /\b(?:t|ctx|this)\.Skip(?:f|Now)?(?=\()/g,
    testCase: /^\s*func Test/,
    testFile: /_test\.go$/,
    settingsFile: /^\.golangci\.\w+$/,
  },
  detection: { rootFiles: manifests, load: () => import('./detect.ts') },
};
