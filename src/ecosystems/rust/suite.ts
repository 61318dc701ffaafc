/** What shows that one of a crate's integration tests needs more than the code. */
import { posix } from 'node:path';
import { supportsTests } from '../choosing/source-files.ts';
import type { SuiteSigns } from '../choosing/suites/signs.ts';

export const suite: SuiteSigns = {
  source: /\.rs$/,
  isTest: (path) => /(?:^|\/)(?:tests\/[^/]+(?:\/main)?|src\/(?:lib|main))\.rs$/.test(path),
  isOff: (code, options) =>
    code.includes('#[ignore') || (/#!\[cfg\(.*feature/.test(code) && !/^.*--(?:all-)?features/.test(options)),
  imports: (code, path) =>
    [...code.matchAll(/^(?:pub )?mod (\w+);/gm)].map(([, name = '']) => posix.join('/', path, '..', name)),
  // A crate's root stands for its unit tests, which lie among the code. Any other test may use all of the crate.
  reach(test, files) {
    const crate = files.sources.filter((path) =>
      path.startsWith(test.replace(/(?:src|tests)\/[^/]+(?:\/main\.rs)?$/, 'src/')),
    );
    if (!crate.includes(test)) return [...files.reachedFrom([test]), ...crate];
    return crate.filter((path) => supportsTests.test(path) || /#\[(?:cfg\(|\w+::)?test\b/.test(files.code(path)));
  },
  browser: /^ *(?:pub )?use (?:fantoccini|thirtyfour|headless_chrome|chromiumoxide)\b/m,
  containers: /^ *(?:pub )?use testcontainers|\btestcontainers\w*::/m,
  database: { manifests: ['Cargo.toml'], driver: /postgres|mysql|mongodb|redis/ },
  settings({ words }, read) {
    const text = read('Cargo.toml');
    const namesMembers = words.some((word) => /^(?:-p|--(?:package|workspace|all|manifest-path))(?:=|$)/.test(word));
    const isRootAlone = text.includes('[package]') && !text.includes('default-members') && !namesMembers;
    return { text, included: isRootAlone ? ['src/**', 'tests/**'] : undefined };
  },
  without(text, { words }, { unfit, fit, settings }) {
    if (unfit.some((path) => /(?:^|\/)src\//.test(path)) || words.includes('--all-targets')) return undefined;
    const targets = fit.some((path) => path.endsWith('src/lib.rs')) ? '--lib --bins' : '--bins';
    // Cargo fails on a named test that is declared under another name, or whose features are off.
    const own = /\[\[test\]\]|autotests|\[workspace/.test(settings.text)
      ? []
      : fit.flatMap((path) => /^tests\/([\w-]+)(?:\/main)?\.rs$/.exec(path)?.[1] ?? []);
    return text.replace(/ -- |$/, ` ${[targets, ...own.map((name) => `--test ${name}`)].join(' ')}$&`);
  },
};
