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
  settingsFile: /^\.golangci\.\w+$/,
  weakenings: () => import('./weakenings.ts'),
  detection: { rootFiles: manifests, load: () => import('./detect.ts') },
};
