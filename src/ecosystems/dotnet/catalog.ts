import type { Catalog } from '../choosing/catalog.ts';
import { comparesModel, startsTestProgram } from './ci-runs.ts';

/** A .NET tool, whether it is installed for the project or for the user. */
const local = (command: string): RegExp => new RegExp(`^(?:dotnet (?:tool run )?)?(?:dotnet-)?${command}`);

export const catalog: Catalog = {
  tools: [
    {
      match: /^dotnet[ -]format/,
      name: 'dotnet format',
      role: 'format',
      namesSettings: /format(?: \S+)? (whitespace|style|analyzers)\b/,
      fixing: { add: '--verify-no-changes' },
    },
    { match: local('csharpier'), name: 'csharpier', role: 'format' },
    { match: local('fantomas'), name: 'fantomas', role: 'format', fixing: { add: '--check' } },
    { match: local('fsharplint lint'), name: 'fsharplint', role: 'lint' },
    { match: local('roslynator analyze'), name: 'roslynator', role: 'lint' },
    { match: /^dotnet build/, role: 'build' },
    { match: /^dotnet test/, role: 'test' },
    { match: startsTestProgram, name: 'dotnet test', role: 'test' },
    { match: comparesModel, name: 'dotnet ef', role: 'test' },
  ],
  worksOffline: ({ words }) => words.includes('--no-build'),
  hazards: {
    'watches for changes': [/^dotnet watch\b/],
    'rewrites files': [
      /^dotnet[ -]format\b(?!.* --(?:verify-no-changes|check))/,
      local('(?:csharpier|fantomas)\\b(?!.* (?:--)?check)'),
      local('(?:roslynator fix|jb cleanupcode)'),
    ],
    'installs or downloads something': [/^dotnet (?:restore|add|(?:tool|workload) (?:install|restore|update))\b/],
  },
};
