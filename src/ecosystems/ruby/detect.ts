import { posix } from 'node:path';
import { argumentsOf, type CiCommand, commandsInCi, plainest, sharedBy, spelled } from '../ci-commands.ts';
import type { Detect, DetectedCheck, Formatter } from '../detection.ts';
import { type ProjectFiles, readMatching } from '../project-files.ts';
import { withVariables } from '../test-environment.ts';
import { alwaysFixes } from './catalog.ts';
import { sampleOfSettings, serverOf, sharedDatabaseReason } from './rails-database.ts';
import { commandsBehindRake, rakeCode, tasksMadeBy } from './rake.ts';

/** Each is taken if the project has its gem and CI names it in any way, as in an action or a Rake task. */
const checkers: (DetectedCheck & { gem: RegExp })[] = [
  { gem: /\bbrakeman\b/, name: 'brakeman', run: 'brakeman --quiet --no-pager', heavy: true },
  { gem: /\berb[-_]?lint\b/, name: 'erb_lint', run: 'erb_lint --lint-all', unless: 'tool' },
  { gem: /\bhaml[-_]lint\b/, name: 'haml-lint', run: 'haml-lint', unless: 'tool' },
  { gem: /\bslim[-_]lint\b/, name: 'slim-lint', run: 'slim-lint app', unless: 'tool' },
  { gem: /\bsteep\b/, name: 'steep', run: 'steep check', unless: 'tool' },
];
/** The Rails application in which a gem runs its tests. */
const dummySettings = /^((?:test|spec)\/[\w-]+)\/config\/database\.yml/;
/** One with a condition behind it is mostly for a person's own gems. */
const evaluatedGemfile = /^ *eval_gemfile[ (]+["']([\w./-]+)["']\)? *(?:#.*)?$/gm;
const browserSpecs = ['system', 'features'];
const switchesToBrowser = /^[^#\n]*\bCapybara\.(?:current|default)_driver = (?!:rack_test)/m;

/** The gems that the project asks for. Its manifests are programs, so only their plain declarations are read. */
function declaredGems(files: ProjectFiles): string[] {
  const manifests = new Set(['Gemfile', 'gems.rb', ...files.list('.').filter((name) => name.endsWith('.gemspec'))]);
  for (const path of manifests)
    for (const [, other = ''] of files.read(path).matchAll(evaluatedGemfile))
      manifests.add(posix.join(path, '..', other));
  const code = files.read(...manifests);
  return [...code.matchAll(/^[^#\n]*?\b(?:gem|add_\w*dependency)[ (]+(?:["']|%q<)([\w-]+)["'>]/gm)].map(
    ([, name = '']) => name,
  );
}

const bareRake = /\brake(?! *[\w.-])/;

/** CI's files, with the list of Rake's default tasks if CI runs those. */
function automationOf(files: ProjectFiles): string {
  const tasks = bareRake.test(files.automation()) ? commandsBehindRake([], files) : [];
  return [files.automation(), ...tasks].join('\n');
}

/** The arguments that only say how RuboCop works and reports, and not what it finds. */
const presentation =
  /^(?:-[fPDESaA]|-f\w+|--(?:format|out|cache|(?:no-)?(?:parallel|color|fix)|display-[\w-]+|extra-details|force-exclusion)|-o)$/;

/** CI's own command is the check if it chooses files, rules or a level, since the project may pass only with those. */
async function lintCheck(run: string, files: ProjectFiles): Promise<DetectedCheck> {
  const runs = await commandsInCi(files, /^(?:rubocop|standardrb)\b/);
  const chooses = (each: CiCommand): boolean =>
    argumentsOf(each, /^(?:-[fo]|--(?:format|out|cache))$/).some(([word]) => word !== '.' && !presentation.test(word));
  // Those are the files of one pull request.
  const isForChanges = /\bxargs\b.*\b(?:rubocop|standardrb)\b/.test(files.automation());
  return { name: 'lint', run, unless: runs.length > 0 && runs.every(chooses) && !isForChanges ? 'tool' : undefined };
}

/** An application that is not quite Rails may choose its database by another variable, which the person may have set. */
const otherModes = (app: ProjectFiles): Record<string, string> =>
  /\bAPP_ENV\b/.test(readMatching(app, /^(?:config\/|(?:spec|test)\/\w+_helper\.rb$)/)) ? { APP_ENV: 'test' } : {};

const uploadsCoverage = (files: ProjectFiles): boolean =>
  /^[^#\n]*["'](?:coveralls|codecov)/m.test(readMatching(files, /^(?:Gemfile|[^/]+\.gemspec)$/));

export const detect: Detect = async (files) => {
  if (!files.find('Gemfile', 'gems.rb')) return undefined;
  const gems = declaredGems(files);
  const has = (pattern: RegExp): boolean => gems.some((name) => pattern.test(name));
  const isRails = Boolean(files.find('config/application.rb'));
  const dummy = files.paths().flatMap((path) => dummySettings.exec(path)?.[1] ?? [])[0];
  const app = isRails ? files : dummy === undefined ? undefined : files.below(dummy);
  const [checks, notes]: [DetectedCheck[], string[]] = [[], []];
  let formatter: Formatter | undefined;

  const isInCi = (tool: string): boolean => new RegExp(`^[^#\\n]*\\b${tool}\\b`, 'm').test(automationOf(files));
  // The offences in its lock file would fail RuboCop itself.
  if (has(/^rubocop/) && files.find('.rubocop_gradual.lock'))
    checks.push({ name: 'lint', run: 'bundle exec rubocop-gradual --check' });
  else if (has(/^standard(?:-rails)?$/) && (files.find('.standard.yml') || !files.find('.rubocop.yml'))) {
    checks.push(await lintCheck('bundle exec standardrb --no-fix', files));
    formatter = { name: 'Standard', extensions: ['rb'], format: 'bundle exec standardrb --fix {file}' };
  } else if (has(/rubocop|^standard$/) && (files.find('.rubocop.yml') || isInCi('rubocop'))) {
    checks.push(await lintCheck('bundle exec rubocop', files));
    if (!alwaysFixes(files))
      formatter = {
        name: 'RuboCop',
        extensions: ['rb'],
        format: 'bundle exec rubocop --fix-layout --force-exclusion --fail-level=F {file}',
      };
  }
  if (has(/^sorbet/) && files.find('sorbet/config')) checks.push({ name: 'typecheck', run: 'bundle exec srb tc' });
  for (const { gem, ...check } of checkers)
    if (has(gem) && isInCi(gem.source)) checks.push({ ...check, run: `bundle exec ${check.run}` });

  const leftOut: string[] = [];
  // A gem may keep all its tests inside that application.
  const isInDummy = (path: string): boolean => !/_(?:test|spec)\.rb$/.test(path) || path.startsWith(`${dummy}/test/`);
  const cwd = !isRails && dummy && files.paths().every(isInDummy) ? dummy : undefined;
  const isMinitestInCi = files.find('test') && isInCi('(?:rails|rake)(?: [\\w:]+)* test(?::all)?(?!:)');
  const test =
    (has(/^rspec/) || files.find('.rspec')) && files.find('spec') && !(isRails && isMinitestInCi && !isInCi('r?spec'))
      ? await rspec(files, app !== undefined, leftOut)
      : minitest(cwd && app ? app : files, app, leftOut);
  const reason = test && app && sharedDatabaseReason(app);
  notes.push(...(reason ? [`The tests are left out, since Rails empties their database: ${reason}.`] : leftOut));
  if (test && !reason) {
    const variables = {
      // These gems upload a report wherever that variable is set, as it is for every check.
      ...(uploadsCoverage(files) && { CI: undefined }),
      // Rails prefers DATABASE_URL to the test database of its settings.
      ...(app && { DATABASE_URL: undefined, RAILS_ENV: 'test', ...otherModes(app) }),
    };
    const inTestMode = (run: string): string =>
      Object.keys(variables).length > 0 ? withVariables(variables, run) : run;
    // The tests load a native extension, and seldom compile it first.
    const compiles = /ExtensionTask\.new/.test(rakeCode(files));
    if (compiles) checks.push({ name: 'build', run: 'bundle exec rake compile' });
    checks.push({ name: 'test', run: inTestMode(test), cwd, heavy: true, after: compiles ? ['build'] : [] });
    // Both runners empty the same database, so one waits for the other.
    const other = isRails && isMinitestInCi && test.includes('rspec') && minitest(files, app, notes);
    if (other) checks.push({ name: 'minitest', run: inTestMode(other), heavy: true, after: ['test'] });
    const sample = app && sampleOfSettings(app);
    if (sample) notes.push(`The tests cannot start until you copy ${sample} to config/database.yml.`);
    const server = app && serverOf(app);
    if (server) notes.push(`The tests need a running ${server} server, and empty their own test database on it.`);
  }
  const second = !app && test?.includes('rspec') && files.list('test').length > 0 && rakeTest(files, notes);
  if (second) checks.push({ name: 'minitest', run: second, heavy: true });
  if (!test && !app && leftOut.length === 0 && /\bruby .*-I ?\S*test\b.*(?:\$|\{\})/.test(files.automation()))
    notes.push(
      'The tests are left out, since CI starts their files one by one. A `test` task in a Rakefile would be taken.',
    );
  // A Gemfile may only pin a tool for another kind of project, such as CocoaPods or Jekyll.
  if (checks.length + notes.length === 0) return undefined;

  const inputs = {
    'bundler-cache': true,
    ...(!files.find('.ruby-version') && { 'ruby-version': 'ruby' }),
    ...(files.prefix && { 'working-directory': files.prefix }),
  };
  return {
    label: isRails ? 'Rails' : 'Ruby',
    checks,
    notes,
    choosesTests: app !== undefined || leftOut.length > 0,
    formatter,
    setup: [{ uses: 'ruby/setup-ruby@v1', with: inputs }],
  };
};

/** Undefined unless the helpers make Rack's driver, which needs no browser, the default. */
function specsThatPickBrowser(files: ProjectFiles): string[] | undefined {
  const picks = (code: string): boolean =>
    /\bdriven_by[ (]+:(?!rack_test)|\bjs: true|, :js\b/.test(code) || switchesToBrowser.test(code);
  const sources = files.paths().filter((path) => /^spec\/.*\.rb$/.test(path));
  const helpers = files.read(...sources.filter((path) => !path.endsWith('_spec.rb')));
  return /\bdriven_by[ (]+:rack_test/.test(helpers) && !picks(helpers)
    ? sources.filter((path) => picks(files.read(path)))
    : undefined;
}

/** With the tags that CI gives it. */
async function rspec(files: ProjectFiles, hasApp: boolean, notes: string[]): Promise<string> {
  const runs = plainest(await commandsInCi(files, /^rspec\b/));
  const tagFlag = /^(?:-t|--tag)$/;
  const tags = sharedBy(runs.map((run) => argumentsOf(run, tagFlag))).filter(([word]) => tagFlag.test(word));
  const run = ['bundle exec rspec', ...spelled(tags)].join(' ');
  const leftOut = hasApp ? browserSpecs.filter((name) => files.find(`spec/${name}`)) : [];
  if (leftOut.length === 0) return run;
  const inBrowser = specsThatPickBrowser(files);
  if (inBrowser?.length === 0) return run;
  if (inBrowser) {
    notes.push(`The specs that drive a browser are left out (${inBrowser[0]}).`);
    return `${run} --exclude-pattern "${inBrowser.join(',')}"`;
  }
  notes.push(
    `The specs in ${leftOut.map((name) => `spec/${name}`).join(' and ')} are left out, since they may drive a browser.`,
  );
  return `${run} --exclude-pattern "spec/{${leftOut.join(',')}}/**/*_spec.rb"`;
}

/** Rails' own runner leaves out the system tests by itself. A gem reaches it only through a file in `bin`. */
function minitest(files: ProjectFiles, app: ProjectFiles | undefined, notes: string[]): string | undefined {
  if (!files.find('test', 'spec')) return undefined;
  if (app === files) return files.find('test') && railsTest(files, 'bundle exec rails test', notes);
  if (app && files.find('bin/rails') && files.find('test')) return railsTest(files, 'bin/rails test', notes);
  return rakeTest(files, notes);
}

/** A helper that switches Capybara to a browser does so for the kinds of test that visit pages. */
function railsTest(files: ProjectFiles, run: string, notes: string[]): string | undefined {
  const sources = files.paths().filter((path) => /^test\/(?!system\/|dummy\/|application_system).*\.rb$/.test(path));
  const switching = sources.filter((path) => switchesToBrowser.test(files.read(path)));
  const kindOf = (path: string): string => path.split('/', 2).join('/');
  const kinds = [...new Set(sources.filter((path) => path.endsWith('_test.rb')).map(kindOf))];
  const visitsPages = (kind: string): boolean => /^test\/(?:integration|features?|acceptance)$/.test(kind);
  const unfit = kinds.filter((kind) => switching.some((path) => kindOf(path) === kind || visitsPages(kind)));
  if (unfit.length === 0) return run;
  notes.push(`The tests in ${unfit.join(' and ')} are left out, since they may drive a browser (${switching[0]}).`);
  const fit = kinds.filter((kind) => !unfit.includes(kind));
  return fit.length > 0 ? `${run} ${fit.join(' ')}` : undefined;
}

function rakeTest(files: ProjectFiles, notes: string[]): string | undefined {
  const rakefile = rakeCode(files);
  const prerequisites = /\btask[ (]+(?::test *=>|test:|["']test["'] *=>)(.*)/.exec(rakefile)?.[1] ?? '';
  if (/\bdb:|migrat|seed|deploy|release|correct|docker/.test(prerequisites)) {
    notes.push(`The tests are left out: the Rakefile runs ${prerequisites.trim()} before them.`);
    return undefined;
  }
  const made = tasksMadeBy('TestTask', 'test', rakefile);
  const hasOwn = made.includes('test') || /\btask[ (]+(?::test\b|test:|["']test["'])/.test(rakefile);
  const task = made.includes('spec') && !hasOwn ? 'spec' : 'test';
  return hasOwn || /TestTask/.test(rakefile) ? `bundle exec rake ${task}` : undefined;
}
