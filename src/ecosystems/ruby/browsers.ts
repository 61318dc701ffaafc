/** What shows that a Ruby test gets a browser, by itself or from a helper that is loaded for it. */
import { posix } from 'node:path';
import type { SourceFiles } from '../choosing/source-files.ts';

/** Libraries wrap these classes under names of their own. */
const startsBrowser =
  /\b(?:(?:Ferrum|Watir)::Browser|Browsers?::(?:Watir|Selenium|Ferrum|Chrome|Firefox))\.(?:new|start)\b|\b(?:Selenium::WebDriver\.for|Puppeteer\.launch|Playwright\.create|Webdrivers::\w+\.update)\b/;
const choosesDriver = /\bCapybara(?:\.default_driver = |::Session\.new\():(?!rack_test)/;
/** Capybara gives an example with this tag its driver for JavaScript. */
const visitsWithScripts =
  /^ *(?:RSpec\.)?(?:describe|context|feature|scenario|it)\b.*, (?:js: true|:js\b(?! => false))[\s\S]*^ *visit\b/m;

export const browser = new RegExp(
  [startsBrowser, choosesDriver, visitsWithScripts].map(({ source }) => source).join('|'),
  'm',
);

/** The runners put their own folder on the load path. */
function helpersLoadedBy(path: string, files: SourceFiles): string[] {
  const code = files.code(path);
  const required = [...code.matchAll(/(?:\brequire(_relative)?|(?<!\S)-r)[ (=]*["']?([\w./-]+)/g)].flatMap(
    ([, relative, name = '']) =>
      (relative ? [posix.dirname(path)] : ['.', 'spec', 'test']).map((folder) =>
        posix.join(folder, name.replace(/(?:\.rb)?$/, '.rb')),
      ),
  );
  const support = /\b(?:Dir|glob)\b.*support/.test(code) ? files.named(/^(?:spec|test)\/support\//) : [];
  return [...required.filter((each) => /^(?:spec|test)\//.test(each) && files.sources.includes(each)), ...support];
}

/** A module only offers its methods, and a block that registers a driver waits for a test that asks for it. */
const startsOneUnasked = (code: string): boolean =>
  startsBrowser.test(code.replace(/^( *)(?:def |Capybara\.register_driver\b)[\s\S]*?^\1end\b/gm, ''));

/** The helpers that start a browser for a test, however they come to be loaded. */
export function browserHelpersOf(path: string, files: SourceFiles): string[] {
  if (files.matching(startsBrowser).length === 0) return [];
  const loaded = new Set(path.endsWith('_spec.rb') ? [path, '.rspec'] : [path]);
  for (const each of loaded) for (const helper of helpersLoadedBy(each, files)) loaded.add(helper);
  return [...loaded].filter((each) => each !== path && files.ask(startsOneUnasked, each));
}
