/** Where the JavaScript test runners look for tests, and what shows that one needs more than the code. */
import { posix } from 'node:path';
import picomatch from 'picomatch/posix';
import { matcherOf } from '../choosing/suites/exclusions.ts';
import { launchesBrowser } from '../choosing/suites/machine-use.ts';
import type { SuiteSettings, SuiteSigns } from '../choosing/suites/signs.ts';
import { type Command, valuesOfFlag } from '../scripts.ts';
import { asRunner, hasProjects, valuesOf, withoutSideBlocks, withoutUnfit } from './leaving-out-tests.ts';
import { parseManifest } from './manifest.ts';
import { chosenProjects, excludedByProjects, projects, projectsOf } from './test-projects.ts';

const extensions = ['ts', 'mts', 'js', 'mjs', 'cjs', 'json', 'yml', 'yaml'];
const settingsNames: Record<string, string[]> = {
  vitest: ['vitest.config', 'vite.config'],
  jest: ['jest.config'],
  mocha: ['.mocharc'],
  ava: ['ava.config'],
};
/** Where a toolkit's preset has its runner look. */
const toolkitFolders: Record<string, string[]> = {
  'vue-cli-service': ['tests/unit', '__tests__'],
  'react-scripts': ['src'],
  'react-app-rewired': ['src'],
  craco: ['src'],
};
const loading = (names: string): RegExp =>
  new RegExp(`(?:^import (?!type )[^;'"]*|\\b(?:require|import)\\( *)['"](?:npm:)?(?:${names})(?:@[^'"]+)?['"]`, 'm');

/** Not in a text that a test looks for. */
const awaiting = (what: string): RegExp =>
  new RegExp(String.raw`^(?:[^'"\x60\n]|'[^'\n]*'|"[^"\n]*")*?\bawait ${what}`, 'm');

const typeImport = /^(?:import|export) type (?:\{[^}]*\}|\w+|\* as \w+) from .*/gm;

const browsers =
  'puppeteer(?:-core|-extra)?|playwright(?:-core|-chromium|-firefox|-webkit)?|selenium-webdriver|webdriverio|patchright|nightmare|chrome-launcher|expect-puppeteer|@\\w+/test-electron';
const forOtherRunner = loading('@playwright/test|@?vitest/browser[\\w/-]*|vitest-browser-\\w+');
/** Playwright's runner starts a browser only for a test that asks for one of these fixtures. */
const playwrightFixture =
  /['"]@playwright\/test['"][\s\S]*(?:\(\s*\{[^})]*\b(?:page|browser|context|request|playwright)\b[^})]*\}[^(){}]*\)[^(){}\n]*(?:=>|\{)|\.extend[(<]|\.launch\w*\()/;
const japaBrowser = /['"]@japa\/runner['"][\s\S]*\(\s*\{[^})]*\b(?:visit|browser(?:Context)?)\b[^})]*\}/;
const nuxtBrowser = /^import [^;'"]*\bcreatePage\b[^;'"]*['"]@nuxt\/test-utils/;
const drivers =
  'pg|postgres|mysql2?|mysql2/promise|mariadb|mssql|mongodb|mongoose|redis|ioredis|@prisma/client|@neondatabase/serverless|@vercel/postgres|@supabase/supabase-js|pg-promise|slonik|tedious|oracledb|cassandra-driver|neo4j-driver|arangojs|arango-tools|couchbase|nano|surrealdb|rethinkdb|ravendb|influx|@influxdata/influxdb-client|@opensearch-project/opensearch|@planetscale/database|iovalkey|memcached|memjs|meilisearch|typesense|@qdrant/js-client-rest|weaviate-client|@elastic/elasticsearch|@clickhouse/client|amqplib|kafkajs|bullmq|bull';
/** A package of the same workspace that is named for a server brings its driver along. */
const siblingDriver =
  /\b(?:redis|mongo(?:db)?|postgres|mysql|db|database|prisma|drizzle|supabase)(?:-\w+)?": *"(?:workspace:|\*")/;

/** The ends of the paths that a name such as `@/db`, `$lib/db`, `@test/helpers` or `src/db` may stand for. */
function aliasTargets(name: string): string[] {
  const path = name.replace(/^[@~#$]\/?/, '');
  if (!path.includes('/')) return /^(?:[@~]\/|#)/.test(name) ? [path] : [];
  return /^@\w[^/]*\/.+\//.test(name) ? [path, path.replace(/^[^/]*\//, '')] : [path];
}

/** Jest's flag takes all the words up to the next one, and the place of the setting of its name. */
function ignoredByFlag(words: string[]): string[] {
  let isValue = false;
  return words.flatMap((word) => {
    if (word.startsWith('-')) isValue = /^--testPathIgnorePatterns(?:=|$)/.test(word);
    return (isValue && word.replace(/^--\w+=?/, '').replace('<rootDir>', '^')) || [];
  });
}

function bunSettings(words: string[], all: string): SuiteSettings {
  const text = all.replace(/^(\w+) *=/gm, '$1:');
  const flagged = valuesOfFlag(words, /^--path-ignore-patterns$/);
  const isIgnored = picomatch(flagged.length > 0 ? flagged : valuesOf(text, 'pathIgnorePatterns'), { dot: true });
  return {
    text,
    excludes: (path) => isIgnored(path),
    setup: [...valuesOf(text, 'preload'), ...valuesOfFlag(words, /^--preload$/)],
    included: valuesOf(text, 'root'),
  };
}

const testRegex =
  /\btestRegex"?:\s*(\[(?:\s*(?:"[^"\n]*"|'[^'\n]*'|\/.+\/),?)+\s*\]|"[^"\n]*"|'[^'\n]*'|\/.+\/)(?=\s*[,}]|$)/m;

/** Jest tries its `testRegex` on whole paths, and then no name counts. */
function foundByRegex({ words, folder }: Command, text: string): SuiteSettings['finds'] {
  const written = [...(testRegex.exec(text)?.[1] ?? '').matchAll(/"([^"]*)"|'([^']*)'|\/(.+)\//g)].map(
    ([, double, single = '', literal]) => literal ?? (double ?? single).replace(/\\(.)/g, '$1'),
  );
  const flagged = valuesOfFlag(words, /^--testRegex$/);
  const patterns = flagged.length > 0 ? flagged : written;
  if (patterns.length === 0 || /\btestMatch\b/.test(`${words.join(' ')} ${text}`)) return undefined;
  return matcherOf(patterns, (path) => posix.join('/', folder, path));
}

/** Jest and Mocha load every file that a glob finds, whatever its name is. */
function foundByGlobs([runner, ...args]: string[], text: string): SuiteSettings['alsoFinds'] {
  const inCommand =
    runner === 'mocha'
      ? args.filter(
          (word, at) =>
            word.includes('*') && !/^-/.test(word) && !/^--(?:ignore|exclude|watch)/.test(args[at - 1] ?? ''),
        )
      : [];
  const globs = [...valuesOf(text, runner === 'mocha' ? 'spec' : 'testMatch'), ...inCommand];
  const matches = picomatch(globs.flatMap((glob) => glob.replace(/^(?:<rootDir>|\.)\/|^!.*/, '') || []));
  return (path) => matches(path);
}

/** A list of files may stand in a constant, or be made by a function from the folder that it is given. */
const withListsInPlace = (text: string): string =>
  text.replace(/\b(include|testMatch|setupFiles\w*|globalSetup): *(\w+)(?= *[,}\r\n])/g, (whole, key, name) => {
    const value = new RegExp(String.raw`^const [^=]*\b${name}\b[^=]*= *(?:\w+\()?(\[[^\]]*\]|["'].*?["'])`, 'm').exec(
      text,
    );
    return value ? `${key}: ${value[1]}` : whole;
  });

/** A runner's settings, from their own file or from package.json. */
export function settingsText(words: string[], read: (name: string) => string | undefined): string {
  const [runner = ''] = asRunner(words);
  const named = /(?:--config|-c)[= ](\S+)/.exec(words.join(' '))?.[1];
  const usual = (settingsNames[runner] ?? []).flatMap((name) => extensions.map((end) => `${name}.${end}`));
  const inFile = (named ? [named] : usual).map((name) => read(name)).find(Boolean);
  return inFile ?? JSON.stringify(Object(parseManifest(read('package.json')))[runner] ?? {}, null, 1);
}

export const suite: SuiteSigns = {
  source: /\.[cm]?[jt]sx?$/,
  isTest: (path, { words }, { finds, alsoFinds }) => {
    if (finds) return finds(path);
    if (alsoFinds?.(path)) return true;
    const [runner = '', ...args] = asRunner(words);
    // NestJS keeps these apart, with settings of their own.
    return args.some((word) => word.includes('jest-e2e'))
      ? /e2e/.test(path) && /[._-](?:test|spec)\.\w+$/.test(path)
      : /[._](?:test|spec)\.\w+$/.test(path) ||
          (runner === 'jest' && /__tests__\/|(?:^|\/)(?:test|spec)\.\w+$/.test(path)) ||
          (!/^(?:vitest|jest|bun|japa|ng|vue-cli-service)$/.test(runner) &&
            /^(?:tests?|spec)[/.]/.test(path) &&
            !/fixture|helper/.test(path));
  },
  settings(command, read) {
    const { words } = command;
    const [runner = ''] = asRunner(words);
    if (runner === 'bun') return bunSettings(words, read('bunfig.toml'));
    if (runner === 'japa') return { text: '', setup: ['tests/bootstrap.ts'], included: ['tests'] };
    const manifest = Object(parseManifest(read('package.json')));
    const endToEnd = Object.entries(manifest.scripts ?? {})
      .filter(([name]) => /\b(?:e2e|live|integration)\b/.test(name))
      .flatMap(([, script]) => String(script).match(/(?<=[ "']|[ "']\.\/)\w[\w/-]*\w(?=\/?(?:[ *"']|$))/g) ?? [])
      .filter((folder) => !/^(?:src|tests?)$/.test(folder));
    const whole = withListsInPlace(settingsText(words, read));
    const listed = runner === 'vitest' && extensions.map((end) => read(`vitest.workspace.${end}`)).find(Boolean);
    const all = withoutSideBlocks(`${whole}${listed ? `\nworkspace: ${listed.replace(/^[^[]*/, '')}` : ''}`);
    const chosen = runner === 'vitest' ? chosenProjects(all, words.join(' ')) : undefined;
    const flagged = ignoredByFlag(words);
    const excludes = matcherOf(flagged, (path) => `/${path}`);
    const text = chosen?.text ?? all;
    const setup = valuesOf(
      text.replace(/`([^`'"\n]+)`/g, "'$1'"),
      'setupFiles|setupFilesAfterEnv|testEnvironment|globalSetup|require|file',
    );
    // What one project leaves out, another may run.
    if (hasProjects(text))
      return {
        text,
        setup,
        endToEnd,
        excludes: runner === 'vitest' ? excludedByProjects(text, words.join(' ')) : excludes,
        included: chosen?.included,
        projects: runner === 'vitest' ? projectsOf(text) : [],
      };
    const own = valuesOf(text, 'include|testDir|testMatch|roots|rootDir|spec|files');
    const files = own.length > 0 ? own : (toolkitFolders[words[0] ?? ''] ?? []);
    const globs = files.filter((each) => !/^!|^\.$/.test(each));
    return {
      text,
      finds: runner === 'jest' ? foundByRegex(command, text) : undefined,
      alsoFinds: foundByGlobs(asRunner(words), text),
      // A list that spreads another, such as the runner's own, has more than it shows.
      included: /\binclude: *\[[^\]]*\.\.\./.test(text) ? [...globs, '.'] : globs,
      ignored: [
        ...valuesOf(text, flagged.length > 0 ? 'exclude|ignore' : 'exclude|testPathIgnorePatterns|ignore'),
        ...files.flatMap((each) => /^!(.*)/.exec(each)?.[1] ?? []),
      ],
      excludes,
      setup,
      endToEnd,
    };
  },
  // These load only in Playwright's own runner, or in a project that Vitest's settings show to need a browser.
  isOff: (code, options) =>
    !options.startsWith('playwright') && /@playwright\/test|vitest[/-]browser/.test(code) && forOtherRunner.test(code),
  imports: (code, path) =>
    [
      ...code
        .replace(typeImport, '')
        .matchAll(/(?:^import [^;'"]*|\bfrom |\b(?:require|import)\( *)['"]([^'"\n]+)['"]/gm),
    ].flatMap(([, name = '']) => {
      const module = name.replace(/\.[cm]?[jt]sx?$|\/$/, '');
      if (!name.startsWith('.')) return aliasTargets(module);
      return posix
        .join('/', path, '..', module)
        .replace(/(?<=.)\/index$/, '')
        .replace(/^\/$/, '/index');
    }),
  browser: new RegExp(
    [loading(browsers), nuxtBrowser, japaBrowser, playwrightFixture, launchesBrowser]
      .map(({ source }) => source)
      .join('|'),
    'm',
  ),
  scripts: ['package.json', 'npm run', /(?<=")(?:test|check|ci)[\w:-]*(?=":)/g],
  runsInCopy: true,
  runsOffline: true,
  waitsForAnswer: /\bawait\b|\.(?:then|end|on|once)\(|\bdone\b|\breturn \w.*\(|Sync\(/,
  importsAll: true,
  namesAnyPath: true,
  hidesImports: /"(?:nuxt|@adonisjs\/core|@fastify\/autoload)":/,
  siblingPackages: /(?<=")(?:[^"]+(?=": *"workspace:)|@[^"]+(?=": *"\*"))/g,
  connects: loading(`${drivers}|knex|sequelize|typeorm|drizzle-orm/(?:node-postgres|postgres-js|mysql2|neon)[\\w/-]*`),
  downloads:
    /\b(?:fetch|axios(?:\.\w+)?|got|https?\.(?:get|request)|net\.(?:connect|createConnection)|new WebSocket)\(|(?:globalThis\.|[=:] )fetch\b(?![\w:-])/,
  callsService: loading(
    '(?:firebase(?:-admin)?|googleapis|aws-sdk|octokit|openai|stripe|contentful|airtable|algoliasearch|graphql-request|convex|node-fetch|undici|ky|ofetch)(?:/[\\w/-]+)?|@(?:google-cloud|aws-sdk|azure|supabase|octokit|anthropic-ai|notionhq|upstash|ai-sdk)/[\\w/-]+|@sanity/client|@prisma/client',
  ),
  containers: loading('testcontainers|@testcontainers/[\\w-]+|docker-compose|dockerode'),
  database: {
    manifests: ['package.json'],
    driver: new RegExp(`"(?:${drivers})":|${siblingDriver.source}`),
    queries: awaiting(String.raw`(?:\w+\.)?(?:db|database|prisma|pool|knex|sql|pg|redis|mongoose|supabase)\s*[.(\x60]`),
    mayQuery: new RegExp(
      `${awaiting(String.raw`(?!fs|read|stat|glob|import\(|Promise\.all\(|new Promise)`).source}|\\.then\\(|\\bsupertest\\b`,
      'm',
    ),
    writes:
      /\b(?:mongoose|MongoClient)\.connect\(|\bnew (?:pg\.\w+|MongoClient|PrismaClient)\(|\bmysql\.create\w+\(|['"]arango(?:js|-tools)['"][\s\S]*\b(?:new Database|ensure)\(|(?:from |require\()['"]pg['"][\s\S]*\bnew (?:Pool|Client)\(|\.(?:deleteMany|dropDatabase|dropSchema|truncate|flush[aA]ll|flush[dD][bB])\(\s*(?:\{\s*\})?\s*\)|\.sync\(\{ *force: *true|\.synchronize\(true|\bdropSchema: *true|\.destroy\(\{ *(?:where: *\{ *\}|truncate)|\b(?:knex|db)\(['"]\w+['"]\)\.del(?:ete)?\(\)(?!\s*\.where)|\.deleteFrom\([^)]*\)\.execute|\bawait migrate\(db\b|\btestUtils\.db\([^)]*\)\.(?:migrate|truncate|seed)\(|\.migrate\.(?:latest|rollback)\(|\bdb\.delete\(\w+\)(?!\s*\.where)/,
  },
  projects,
  without: withoutUnfit,
};
