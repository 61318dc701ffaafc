import type { Catalog } from '../choosing/catalog.ts';

export const catalog: Catalog = {
  tools: [{ match: /^(?:shellcheck|yamllint|typos|codespell)/, role: 'lint' }],
  hazards: {
    'starts containers': [/^(?:docker|docker-compose|podman|podman-compose|kind|minikube|k3d|vagrant|act)(?: |$)/],
    'rewrites files': [
      /^(?:sed|perl|clang-format) (?!.*\b(?:dist|build|out)\/)(?:.* )?-p?i/,
      /^(?:shfmt|typos|codespell)(?: .*)? (?:-w|--write-changes)(?: |$)/,
      /^(?:pre-commit|prek|lefthook) run\b/,
    ],
    'installs or downloads something': [
      /^(?:curl|wget|sudo|apt|apt-get|brew|ssh|scp|codecov|coveralls|nix|nix-shell|nix-build)(?: |$)/,
      /^(?:pre-commit|prek|lefthook|mise) install\b/,
    ],
    // It reads files, not folders.
    'is a placeholder': [/^shellcheck(?: .*)? \.$/],
    'changes the repository': [
      /^git (?:add|am|apply|checkout|clean|clone|commit|config|fetch|merge|pull|push|rebase|reset|restore|rm|stash|submodule|switch|tag [^-])\b/,
    ],
  },
};
