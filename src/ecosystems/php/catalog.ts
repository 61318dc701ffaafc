import type { Catalog } from '../choosing/catalog.ts';
import { phpunitFiles } from './test-database.ts';

export const catalog: Catalog = {
  suite: {
    source: /\.php$/,
    isTest: (path) => path.endsWith('Test.php'),
    browser: /\bRemoteWebDriver::create\(|extends PantherTestCase/,
    settings: (_, read) => ({ text: phpunitFiles.map((name) => read(name)).find(Boolean) ?? '' }),
    database: {
      manifests: ['composer.json'],
      driver: /redis|mongodb|doctrine\/(?:dbal|orm)|ext-(?:pdo|mysqli|pgsql)/,
      // These are asked about their databases when their tests are proposed.
      own: /laravel\/framework|orchestra\/testbench|doctrine-bundle/,
    },
  },
  manifests: ['composer.json'],
  helpers: [/^(?:php -l|composer validate|php artisan config:clear)\b/],
  tools: [
    { match: /^pint/, role: 'format', fixing: { add: '--test' } },
    { match: /^php-cs-fixer/, role: 'format', fixing: { add: '--dry-run' } },
    { match: /^rector/, role: 'lint', fixing: { add: '--dry-run' } },
    {
      match:
        /^(?:phpcs|phpmd|parallel-lint|deptrac|phplint|phparkitect|composer-dependency-analyser|composer-require-checker|composer-unused|twigcs|ecs|twig-cs-fixer)/,
      role: 'lint',
      fixing: { drop: /--fix/ },
    },
    { match: /^(?:phpstan|psalm|phan)/, role: 'types' },
    {
      match: /^(?:(?:simple-)?phpunit|pest|paratest|php (?:artisan test|bin\/phpunit))/,
      name: 'phpunit',
      role: 'test',
    },
    { match: /^phpspec/, role: 'test' },
  ],
  hazards: {
    'starts a server': [/^php (?:-S|artisan serve)\b|^symfony serve/],
    'starts containers': [/^(?:sail|ddev|lando|wp-env)\b/],
    'drives a browser': [/^(?:behat|codecept|php artisan dusk)\b/],
    'rewrites files': [
      /^pint\b(?!.* --test)/,
      /^(?:php-cs-fixer fix|rector)\b(?!.* (?:--dry-run|-n)\b)/,
      /^phpcbf\b|^psalter\b/,
      /^(?:phpstan|psalm) .*--(?:alter|(?:generate|set|update)-baseline)/,
    ],
    'installs or downloads something': [/^composer (?:install|update|require|remove|audit|global)\b|^phive\b/],
  },
};
