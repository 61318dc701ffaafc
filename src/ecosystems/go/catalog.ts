import type { Catalog } from '../choosing/catalog.ts';
import { suite } from './suite.ts';

export const catalog: Catalog = {
  suite,
  helpers: [
    /^(?:gofmt|gofumpt|goimports)(?!.* -w)(?: |$)/,
    /^go (?:list|env|version|tool cover|mod verify|mod tidy -diff)\b(?! -w)/,
  ],
  tools: [
    {
      match:
        /^(?:go vet|staticcheck|revive|golint|errcheck|gosec|ineffassign|nilaway|go-critic check|gocritic check|gocyclo|unconvert|unparam)/,
      role: 'lint',
    },
    { match: /^(?:go tool )?golangci-lint(?= run)/, name: 'golangci-lint', role: 'lint', fixing: { drop: /--fix/ } },
    { match: /^go build/, role: 'build' },
    {
      match: /^(?:go test(?!.* -(?:bench|fuzz))|gotestsum|ginkgo)/,
      name: 'go test',
      role: 'test',
      namesSettings: / --?tags[= ](\S+)/,
    },
  ],
  hazards: {
    'rewrites files': [
      /^(?:gofmt|gofumpt|goimports)(?: .*)? -[a-z]?w[a-z]?(?: |$)/,
      /^go (?:fmt|fix|generate|mod (?:tidy(?!.*-diff)|vendor))\b/,
      /^golangci-lint fmt(?!.*--diff)/,
    ],
    'installs or downloads something': [/^go (?:install|get)\b/, /^go run \S+@/],
  },
  equivalents: {
    'golangci-lint': 'golangci-lint run',
    'golangci/golangci-lint-action': 'golangci-lint run',
    'dominikh/staticcheck-action': 'staticcheck ./...',
  },
};
