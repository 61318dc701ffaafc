/** Where pytest looks for tests, and what shows that one needs more than the code. */
import { posix } from 'node:path';
import { foldersAbove } from '../../platform/paths.ts';
import { quoted } from '../../platform/text.ts';
import { exclusionsOf } from '../choosing/suites/exclusions.ts';
import { launchesBrowser } from '../choosing/suites/machine-use.ts';
import type { SuiteParts, SuiteSigns } from '../choosing/suites/signs.ts';
import { isNotAskedFor, isTest, listingFit, wordsOf } from './discovery.ts';
import { startsOnServer, storeCalls } from './django-stores.ts';
import { askedForBy, downloadsUnasked } from './fixtures.ts';
import { deselectedBy, outsideMarkers, pytestSettings } from './markers.ts';
import { runnerScriptOf } from './runner-scripts.ts';

const loading = (names: string): RegExp => new RegExp(`^ *(?:from|import) (?:${names})\\b`, 'm');

/** pytest imports the modules of this list, and offers their fixtures to every test. */
const withPlugins = (code: string): string =>
  code.replace(/^pytest_plugins\b[^=]*= *(?:[[(][^\])]*|.*)/m, (list) =>
    list.replace(/["']([\w.]+)["']/g, '\nimport $1\n'),
  );

/** Nothing can be left out of what a shell's glob finds, so a folder takes its place where that has the same tests. */
function withFoldersForGlobs(text: string, parts: SuiteParts): [string, SuiteParts] {
  const { named, files, unfit } = parts;
  const folderFor = (word: string): string => {
    const folder = /^([\w/-]+)\/test_\*\.py$/.exec(word)?.[1];
    const isOther = (path: string): boolean =>
      path.startsWith(`${folder}/`) && /_test\.py$|\/.*\/test_[^/]*$/.test(path.slice(folder?.length));
    return folder && named.includes(word) && unfit.length > 0 && !files.sources.some(isOther) ? folder : word;
  };
  return [text.split(' ').map(folderFor).join(' '), { ...parts, named: named.map(folderFor) }];
}

/** pytest runs a path that the command or `testpaths` names even if it is to be ignored. */
function ignoring(text: string, { unfit, fit, named, settings }: SuiteParts): string | undefined {
  const paths = exclusionsOf(unfit, fit);
  const roots = named.length > 0 ? named : (settings.included ?? []);
  const isIgnored = (root: string): boolean =>
    paths.some((path) => posix.join(root.replace(/::.*/, ''), '/').startsWith(`${path}/`));
  const [dropped, kept] = [roots.filter(isIgnored), roots.filter((root) => !isIgnored(root))];
  if (dropped.length > 0 && kept.length === 0) return undefined;
  const words = text.split(' ');
  // What a glob finds is a root too.
  const isFound = (root: string): boolean =>
    root.includes('*') &&
    paths.some((path) => path.split('/').length <= posix.normalize(root).split('/').length || root.includes('**'));
  if (roots.some(isFound) || (named.length > 0 && !dropped.every((root) => words.includes(root)))) return undefined;
  const start =
    named.length > 0 ? words.filter((word) => !dropped.includes(word)) : [text, ...(dropped.length > 0 ? kept : [])];
  return [...start, ...paths.map((path) => `--ignore=${quoted(path)}`)].join(' ');
}

/** A class with a base or inside another has tests under more names. */
const hasOtherNames = /^class \w+\((?!(?:unittest\.)?\w*TestCase\)|\))|^ +class Test|^ {5,}(?:async )?def test/m;
const marksRoot = /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|(?:pytest|tox)\.ini)$/;

/** pytest names tests from its root, and says nothing if it is to deselect one that it does not know. */
const hidesFunctions: SuiteSigns['hidesFunctions'] = (test, { command, settings, files }) => {
  const roots = files.all.filter((path) => marksRoot.test(path)).map((path) => posix.dirname(path));
  return (
    command.words[0] !== 'pytest' ||
    /--rootdir|python_functions|python_classes/.test(`${command.words.join(' ')} ${settings.text}`) ||
    settings.isAbove === true ||
    roots.some((root) => test.startsWith(`${root}/`)) ||
    (command.folder !== '.' && !roots.includes('.')) ||
    files.has(hasOtherNames, test)
  );
};

/** `--deselect` takes every test whose name starts alike. Where that would lose one, `-k` tells them apart, unless it is in use. */
function deselecting(text: string, { unfitFunctions, files, settings }: SuiteParts): string {
  const hasKeywords = /(?:^|[\s"'])-k/.test(`${text} ${settings.text}`);
  const [flags, unwanted]: [string[], string[]] = [[], []];
  for (const { test, names } of unfitFunctions) {
    const others = (files.code(test).match(/(?<=\bdef )test\w*/g) ?? []).filter(
      (other) => !names.some((name) => name.split('::').includes(other)),
    );
    for (const name of names) {
      const parts = [posix.basename(test), ...name.split('::')];
      const own = parts.at(-1) ?? '';
      const alike = others.filter((other) => other.includes(own) && other !== own);
      const spared = [...new Set(alike.map((other) => (other.startsWith(`${own}_`) ? `${own}_` : other)))];
      // pytest looks for a keyword in the names of a test's folders and class too.
      const isExact = !spared.some((word) => `${test} ${name}`.toLowerCase().includes(word.toLowerCase()));
      if (alike.some((other) => other.startsWith(own)) && isExact && !hasKeywords)
        unwanted.push(`not (${[...parts, ...spared.map((word) => `not ${word}`)].join(' and ')})`);
      else flags.push(` --deselect=${quoted(`${test}::${name}`)}`);
    }
  }
  return flags.join('') + (unwanted.length > 0 ? ` -k "${unwanted.join(' and ')}"` : '');
}

const downloads = /\b(?:urlopen|urlretrieve|(?:requests|httpx)\.(?:get|post|put))\(/;

export const suite: SuiteSigns = {
  source: /\.py$/,
  isTest,
  setup: /(?:^|\/)(?:conftest|tests?\/__init__)\.py$/,
  askedForBy,
  runsInCopy: true,
  runsOffline: true,
  isMarked: (code, settings) => outsideMarkers(settings).some((name) => code.includes(`mark.${name}`)),
  functionName: ({ names: [name], owner, isImport, code }) =>
    name?.startsWith('test') && !isImport && /\bdef /.test(code) && !/^\s*@.*fixture/m.test(code)
      ? [owner, name].filter(Boolean).join('::')
      : undefined,
  hidesFunctions,
  storeCalls,
  startsOnServer,
  unfitFunctionsOf(test, { command, files }, isRunBare) {
    const file = (isRunBare || command.words[0] !== 'pytest' ? [] : foldersAbove(posix.dirname(test)))
      .map((folder) => posix.join(folder, 'conftest.py'))
      .find(
        (path) =>
          files.ask(downloadsUnasked, path) && files.reachedFrom([path]).some((each) => files.has(downloads, each)),
      );
    return file ? { kind: 'service', file } : undefined;
  },
  settings(command, read) {
    const { text, folder, selection } = pytestSettings(command, read);
    const flags = [...text.matchAll(/--ignore(?:-glob)?[= ]([^\s"']+)/g)].map(([, path = '']) => path);
    // The application's own settings read every credential that it has, whether or not a test uses it.
    const setup = wordsOf(text, 'DJANGO_SETTINGS_MODULE')
      .filter((name) => name.includes('test'))
      .map((name) => name.replaceAll('.', '/'));
    const deselected = deselectedBy(selection).map((name) => new RegExp(`\\bmark\\.${name}\\b`));
    return {
      text,
      setup: setup.concat(runnerScriptOf(command) ?? []),
      unloaded: command.words[0] === 'unittest' ? /conftest\.py$/ : undefined,
      isAbove: folder !== '.',
      included: folder === '.' ? wordsOf(text, 'testpaths') : [],
      isOff: (code) => deselected.some((mark) => mark.test(code)),
      excludes: isNotAskedFor(command),
      ignored: [...wordsOf(text, 'norecursedirs'), ...flags],
    };
  },
  imports: (code, path) =>
    [...withPlugins(code).matchAll(/^ *(?:from (\.*)([\w.]*) import (\([^)]*|.*)|import ([\w.]+))/gm)].flatMap(
      ([, dots, from, names = '', plain]) => {
        const module = (from ?? plain ?? '').replaceAll('.', '/');
        // Many folders have one, and only those above a file can be meant.
        if (!dots && module === 'conftest')
          return ['.', ...foldersAbove(path)].map((folder) => posix.join('/', folder, module));
        const start = dots ? posix.join('/', path, '../'.repeat(dots.length), module, '.').replace(/\/$/, '') : module;
        return [start, ...(names.match(/\w+/g) ?? []).map((name) => `${start}/${name}`)];
      },
    ),
  // A plug-in's fixture needs no import.
  browser: new RegExp(
    `${loading('playwright|pytest_playwright|patchright|selenium(?:base)?|splinter|pyppeteer').source}|${launchesBrowser.source}|\\bdef test\\w*\\([^)]*\\b(?:dash_duo|selenium)\\b|\\bdef test\\w*\\([^)]*\\bpage\\b[\\s\\S]*\\bpage\\.goto\\(`,
    'm',
  ),
  containers: new RegExp(
    `${loading('testcontainers|pytest_docker\\w*|python_on_whales').source}|docker\\.from_env\\(|\\bdocker_services\\b`,
    'm',
  ),
  connects: loading(
    'psycopg2?|asyncpg|pymysql|MySQLdb|pymongo|motor|alembic|arango|couchdb|couchbase|pymssql|oracledb|cx_Oracle|mysql\\.connector',
  ),
  callsService: loading(
    'boto3|openai|anthropic|litellm|stripe|supabase|firebase_admin|googleapiclient|github|huggingface_hub|wandb|aiohttp',
  ),
  downloads,
  marksServer: /\bmark\.(?!no)\w*(?<![a-z])(?:database|db|postgres|mysql|mongo|redis|s3)\b/,
  database: {
    manifests: [
      'pyproject.toml',
      'requirements.txt',
      'requirements-dev.txt',
      'requirements-test.txt',
      'Pipfile',
      'setup.py',
      'setup.cfg',
    ],
    driver:
      /\b(?:psycopg2?|asyncpg|aiopg|pg8000|pymysql|aiomysql|mysqlclient|pymongo|motor|beanie|redis|mongoengine|elasticsearch|opensearch|clickhouse|cassandra|neo4j|pika|kafka|pymemcache|mysql-connector|asyncmy|pymssql|pyodbc|oracledb|cx.oracle|(?:py)?arango|couch(?:db|base)|surrealdb|rethinkdb|influxdb|valkey|meilisearch|typesense|qdrant|weaviate|pymilvus)\b/i,
    own: /\b(?:django|pytest-postgresql)\b/i,
    opensItself:
      /\b(?:create_(?:async_)?engine|engine_from_config|create_pool|\w*ConnectionPool|\w*(?:Mongo|Motor\w*|Arango|InfluxDB|Qdrant|Milvus)Client|\w*Surreal|Valkey|PyMongo|MongoEngine|\w*Redis|from_url|\w*(?:Elastic|Open)[sS]earch|SQLAlchemy|Database|Tortoise\.init|Kafka\w+)\(|\b(?:psycopg2?|asyncpg|aiopg|pg8000|pymysql|aiomysql|MySQLdb|mongoengine|pika|clickhouse\w*|cassandra|GraphDatabase|mysql|asyncmy|pymssql|pyodbc|oracledb|cx_Oracle|couchdb|couchbase|meilisearch|typesense|weaviate)\.\w|\b(?:Async)?Connection\.connect\(|(?<![.\w])connect\(/,
    mayQuery:
      /\bawait (?!asyncio\.sleep)|\b(?:Test|Async)Client\(|\b\w*(?:client|session|db|conn)\.(?:get|post|put|patch|delete|execute|add|query|commit)\(|\.(?:objects|query)\./,
    writes:
      /\b(?:psycopg2?|asyncpg|pymysql|mysql\.connector|pymssql|oracledb)\.(?:connect|create_pool)\(|\bArangoClient\(|\.(?:drop_all|drop_database|drop_collection|flushall|flushdb)\b|\bsqlalchemy_utils\b[\s\S]*\b(?:create|drop)_database\(|\.delete_many\(\{\}\)|\bdelete\([A-Z]\w*\)(?!\.where)|\.query\(\w+\)\.delete\(|command\.(?:up|down)grade\(/,
  },
  without(text, command, parts) {
    if (command.words[0] === 'pytest')
      return ignoring(...withFoldersForGlobs(text, parts))?.concat(deselecting(text, parts));
    return listingFit(text, command, parts);
  },
};
