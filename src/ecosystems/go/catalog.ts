import type { Catalog } from '../choosing/catalog.ts';

export const catalog: Catalog = {
  tools: [
    { match: /^(?:go vet|golangci-lint(?= run)|staticcheck|revive)/, role: 'lint', fixing: { drop: /--fix/ } },
    { match: /^go build/, role: 'build' },
    { match: /^(?:go test(?!.* -(?:bench|fuzz))|gotestsum|ginkgo)/, name: 'go test', role: 'test' },
  ],
  hazards: {
    'rewrites files': [
      /^(?:gofmt|gofumpt|goimports)(?: .*)? -[a-z]?w[a-z]?(?: |$)/,
      /^go (?:fmt|fix|generate|mod (?:tidy(?!.*-diff)|vendor))\b/,
      /^golangci-lint fmt(?!.*--diff)/,
    ],
    'installs or downloads something': [/^go (?:install|get)\b/],
  },
  equivalents: {
    'golangci-lint': 'golangci-lint run',
    'golangci/golangci-lint-action': 'golangci-lint run',
    'dominikh/staticcheck-action': 'staticcheck ./...',
  },
};
