import type { WeakeningSigns } from '../weakenings.ts';
import { parseManifest, stepsOf } from './manifest.ts';

function readScripts(text: string | undefined): Record<string, string> {
  const manifest = parseManifest(text) ?? {};
  return Object.fromEntries(
    Object.keys(manifest.scripts ?? {}).map((name) => [name, stepsOf(manifest, name).join(' && ')]),
  );
}

export const signs: WeakeningSigns = {
  language: {
    files: /\.php$/,
    syntax: { comment: /\/\/.*|#(?!\[).*|\/\*[\s\S]*?\*\//, string: /"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'/ },
    testFile: /Test\.php$/,
    testCase: /(?:#\[Test\][^;{]{0,500}?\bfunction |\bfunction (?=test))(?<name>\w+)|(?<![\w>:$])(?:it|test)(?=\(["'])/,
    suppression: /@phpstan-ignore|@psalm-suppress|\bphpcs:(?:ignore|disable)|@codeCoverageIgnore/,
    skip: /\bmarkTest(?:Skipped|Incomplete)(?=\()|(?<=\)->)(?:skip|todo)(?=\()/,
    focus: /(?<=\}\)->)only(?=\(\))/,
    assertion: /\b(?:assert[A-Z]\w*|expect(?:Exception\w*)?)\(/,
    trivialAssertion: /^assert(?:True\(true[,)]|(?:Same|Equals)\(([\w$"']+),\1[,)])/,
    vagueAssertion: /^assertNot(?:Null|Empty)\((?<subject>.+)\)$/,
  },
  settings: [
    {
      file: /^phpstan/,
      minimums: /^parameters\.level$/,
      ignored: /^parameters\.ignoreErrors/,
      ignoredPaths: /\.excludePaths/,
    },
  ],
  flags: { minimums: /^--(?:level|min)$/, ignored: /^--(?:exclude-group|exclude-testsuite|filter)$/ },
  checkers: /\b(?:phpunit|pest|phpstan|psalm|phpcs|artisan test)\b/g,
  scripts: { files: ['composer.json'], read: readScripts },
  interpreters: ['php'],
};
