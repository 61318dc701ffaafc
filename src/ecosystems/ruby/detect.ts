import type { Detect, DetectedCheck, Formatter } from '../detection.ts';
import type { ProjectFiles } from '../project-files.ts';
import { withVariables } from '../test-environment.ts';
import { sharedDatabaseReason } from './rails-database.ts';

const browserSpecs = ['system', 'features'];
const switchesToBrowser = /^[^#\n]*\bCapybara\.(?:current|default)_driver = (?!:rack_test)/m;

/** The gems that the project asks for. Its manifests are programs, so only their plain declarations are read. */
function declaredGems(files: ProjectFiles): string[] {
  const code = files.read('Gemfile', 'gems.rb', ...files.list('.').filter((name) => name.endsWith('.gemspec')));
  return [...code.matchAll(/^[^#\n]*?\b(?:gem|add_\w*dependency)[ (]+["']([\w-]+)["']/gm)].map(([, name = '']) => name);
}

export const detect: Detect = (files) => {
  if (!files.find('Gemfile', 'gems.rb')) return undefined;
  const gems = declaredGems(files);
  const has = (pattern: RegExp): boolean => gems.some((name) => pattern.test(name));
  const isRails = Boolean(files.find('config/application.rb'));
  const [checks, notes]: [DetectedCheck[], string[]] = [[], []];
  let formatter: Formatter | undefined;

  const isInCi = (tool: string): boolean => new RegExp(`^[^#\\n]*\\b${tool}\\b`, 'm').test(files.automation());
  if (has(/^standard(?:-rails)?$/) && (files.find('.standard.yml') || !files.find('.rubocop.yml'))) {
    checks.push({ name: 'lint', run: 'bundle exec standardrb --no-fix' });
    formatter = { name: 'Standard', extensions: ['rb'], format: 'bundle exec standardrb --fix {file}' };
  } else if (has(/rubocop|^standard$/) && (files.find('.rubocop.yml') || isInCi('rubocop'))) {
    checks.push({ name: 'lint', run: 'bundle exec rubocop' });
    formatter = {
      name: 'RuboCop',
      extensions: ['rb'],
      format: 'bundle exec rubocop --fix-layout --force-exclusion --fail-level=F {file}',
    };
  }
  if (has(/^sorbet/) && files.find('sorbet/config')) checks.push({ name: 'typecheck', run: 'bundle exec srb tc' });
  if (has(/^brakeman$/) && isInCi('brakeman'))
    checks.push({ name: 'brakeman', run: 'bundle exec brakeman --quiet --no-pager', heavy: true });

  const leftOut: string[] = [];
  const test = testCommand(files, has(/^rspec/), isRails, leftOut);
  const reason = test && isRails ? sharedDatabaseReason(files) : undefined;
  notes.push(...(reason ? [`The tests are left out, since Rails empties their database: ${reason}.`] : leftOut));
  if (test && !reason) {
    // Rails prefers DATABASE_URL to the test database of its settings.
    const run = isRails ? withVariables({ DATABASE_URL: undefined, RAILS_ENV: 'test' }, test) : test;
    checks.push({ name: 'test', run, heavy: true });
  }
  const second = !isRails && test?.includes('rspec') && files.list('test').length > 0 && rakeTest(files, notes);
  if (second) checks.push({ name: 'minitest', run: second, heavy: true });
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
    choosesTests: isRails || leftOut.length > 0,
    formatter,
    setup: [{ uses: 'ruby/setup-ruby@v1', with: inputs }],
  };
};

function testCommand(files: ProjectFiles, hasRspec: boolean, isRails: boolean, notes: string[]): string | undefined {
  if (hasRspec && files.find('spec')) {
    const leftOut = isRails ? browserSpecs.filter((name) => files.find(`spec/${name}`)) : [];
    if (leftOut.length === 0) return 'bundle exec rspec';
    notes.push(
      `The specs in ${leftOut.map((name) => `spec/${name}`).join(' and ')} are left out, since they may drive a browser.`,
    );
    return `bundle exec rspec --exclude-pattern "spec/{${leftOut.join(',')}}/**/*_spec.rb"`;
  }
  if (!files.find('test', 'spec')) return undefined;
  // This leaves out the system tests by itself.
  if (isRails) return files.find('test') && railsTest(files, notes);
  return rakeTest(files, notes);
}

/** A helper that switches Capybara to a browser does so for the kinds of test that visit pages. */
function railsTest(files: ProjectFiles, notes: string[]): string | undefined {
  const sources = files.paths().filter((path) => /^test\/(?!system\/|dummy\/|application_system).*\.rb$/.test(path));
  const switching = sources.filter((path) => switchesToBrowser.test(files.read(path)));
  const kindOf = (path: string): string => path.split('/', 2).join('/');
  const kinds = [...new Set(sources.filter((path) => path.endsWith('_test.rb')).map(kindOf))];
  const visitsPages = (kind: string): boolean => /^test\/(?:integration|features?|acceptance)$/.test(kind);
  const unfit = kinds.filter((kind) => switching.some((path) => kindOf(path) === kind || visitsPages(kind)));
  if (unfit.length === 0) return 'bundle exec rails test';
  notes.push(`The tests in ${unfit.join(' and ')} are left out, since they may drive a browser (${switching[0]}).`);
  const fit = kinds.filter((kind) => !unfit.includes(kind));
  return fit.length > 0 ? `bundle exec rails test ${fit.join(' ')}` : undefined;
}

function rakeTest(files: ProjectFiles, notes: string[]): string | undefined {
  const rakefile = files.read('Rakefile').replace(/^\s*#.*/gm, '');
  const prerequisites = /\btask[ (]+(?::test *=>|test:|["']test["'] *=>)(.*)/.exec(rakefile)?.[1] ?? '';
  if (/\bdb:|migrat|seed|deploy|release|correct|docker/.test(prerequisites)) {
    notes.push(`The tests are left out: the Rakefile runs ${prerequisites.trim()} before them.`);
    return undefined;
  }
  return /TestTask|\btask[ (]+(?::test\b|test:|["']test["'])/.test(rakefile) ? 'bundle exec rake test' : undefined;
}
