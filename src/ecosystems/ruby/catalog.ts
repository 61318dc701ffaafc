import { posix } from 'node:path';
import type { Catalog } from '../choosing/catalog.ts';

const fixFlag = /-[aAx]|--(?:safe-)?auto-?correct(?:-all)?|--fix(?:-layout|-unsafely)?/;

export const catalog: Catalog = {
  hazardInSettings: ({ words }, files) =>
    words.includes('rubocop') && new RegExp(`(?:^|\\s)(?:${fixFlag.source})`).test(files.read('.rubocop'))
      ? { why: 'is told by .rubocop to rewrite files' }
      : undefined,
  suite: {
    source: /\.rb$/,
    isTest: (path) => /_(?:spec|test)\.rb$|(?:^|\/)test_(?!helper)\w+\.rb$/.test(path),
    setup: /(?:^|\/)(?:spec|test)_helper\.rb$/,
    imports: (code, path) =>
      [...code.matchAll(/^ *require(_relative)?[ (]["']([\w./-]+?)(?:\.rb)?["']/gm)].map(([, relative, name = '']) =>
        relative ? posix.join('/', path, '..', name) : `/lib/${name}`,
      ),
    browser:
      /\b(?:Ferrum::Browser\.new|Watir::Browser\.new|Selenium::WebDriver\.for)\b|\bCapybara(?:\.default_driver = |::Session\.new\():(?!rack_test)/,
    database: {
      manifests: ['Gemfile', 'config/application.rb'],
      driver: /\b(?:pg|mysql2|trilogy|mongoid|mongo|redis)["']/,
      // Rails is asked about its databases when its tests are proposed.
      own: /Rails::Application/,
      writes: /\bDatabaseCleaner\b|\.flush(?:db|all)\b/,
    },
  },
  manifests: ['Gemfile'],
  tools: [
    {
      match: /^(?:rake )?(?:rubocop|standardrb)|^rake standard/,
      name: 'rubocop',
      role: 'lint',
      fixing: { drop: fixFlag },
    },
    { match: /^erb_?lint/, name: 'erb_lint', role: 'lint', fixing: { drop: fixFlag } },
    {
      match: /^(?:brakeman|reek|fasterer|rails_best_practices|haml-lint|slim-lint|packwerk(?= check))/,
      role: 'lint',
      fixing: { drop: fixFlag },
    },
    { match: /^(?:srb(?= tc| typecheck)|steep(?= check))/, role: 'types' },
    { match: /^(?:rspec|sus|(?:rake|rails) (?:test|spec))/, name: 'rspec', role: 'test' },
  ],
  hazards: {
    'watches for changes': [/^guard\b/],
    'starts a server': [/^(?:rails (?:s|server)|puma|rackup|foreman start|jekyll serve)\b/],
    'drives a browser': [/^(?:cucumber|(?:rake|rails) .*(?:test:(?:system|all)|spec:(?:system|features)))\b/],
    'rewrites files': [
      new RegExp(`^(?:rubocop|standardrb|erb_?lint|haml-lint)(?: .*)? (?:${fixFlag.source}|--auto-gen-config)(?: |$)`),
      /^rake .*(?:rubocop:auto_?correct|standard:fix)/,
    ],
    'installs or downloads something': [/^(?:bundle|gem|appraisal) (?:install|update)\b|^bundle$/],
  },
  equivalents: { 'standardrb/standard-ruby-action': 'bundle exec standardrb --no-fix' },
};
