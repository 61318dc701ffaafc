/** Django gives its tests a database of their own, but on the server of its settings, and with their cache and queue. */
import type { SourceFiles } from '../choosing/source-files.ts';
import type { Command } from '../scripts.ts';
import { runnerScriptOf } from './runner-scripts.ts';

/** In pytest's settings, on the command line, or as the default in manage.py. */
const settingsModule = /(?:DJANGO_SETTINGS_MODULE|--ds|--settings)["']?[ =,]+["']?([\w.]+)/g;
const cacheServer = /\.RedisCache\b|\.memcached\.|\bdjango_valkey\.|\benv\.cache(?:_url)?\(/;
const cacheInMemory = /LocMemCache|DummyCache/;
const cacheCalls = String.raw`\bcache(?:s\[\S+\])?\.(?:clear|set|delete)\w*\(|\bget_redis_connection\(`;
const queueCalls = String.raw`\bget_(?:queue|worker|scheduler)\(`;

const celeryCalls = String.raw`\bstart_worker\(|\.(?:delay|apply_async)\(`;
const celeryBroker = /BROKER_URL *=(?!.*memory:)/;
const runsTasksAtOnce = /ALWAYS_EAGER *= *(?!False\b)\S/;
/** A test may also use the cache's client itself. */
const clientCalls = String.raw`\b(?:pymemcache|pylibmc)\b|\bmemcache_?client\(`;

/** The settings, and then the files that they load. `options` holds the command and its settings. */
function settingsFiles(files: SourceFiles, options: string): string[] {
  const [entry] = [...`${options}\n${files.code('manage.py')}`.matchAll(settingsModule)].flatMap(([, name = '']) =>
    files.sources.filter((path) => `/${files.moduleOf(path)}`.endsWith(`/${name.replaceAll('.', '/')}`)),
  );
  return entry ? files.reachedFrom([entry]) : [];
}

const serverEngine = /\bENGINE["']: *["']django\.[\w.]*\.(?:postg|mysql|oracle)/;

const asksForDatabase =
  /\bmark\.django_db\b|^from django\.test import .*(?<!Simple)TestCase|\bdef \w+\([^)]*\b(?:transactional_)?db\b/m;

/** Django's own runner makes the database before the first test. Under pytest, only the tests that ask for it fail. */
export function startsOnServer(
  command: Command,
  files: SourceFiles,
  tests: string[],
  settings: string,
): string | undefined {
  const { words, variables = {} } = command;
  const mostAsk = (): boolean => tests.filter((test) => files.has(asksForDatabase, test)).length * 2 > tests.length;
  if (words[0] === 'unittest' || (words[0] === 'pytest' && !mostAsk())) return undefined;
  const script = runnerScriptOf(command);
  const options = [
    ...words,
    Object.entries(variables),
    script && files.code(script),
    words[0] === 'pytest' ? settings : '',
  ].join(' ');
  const file = settingsFiles(files, options).find((path) => files.has(/\bDATABASES\b/, path));
  const near = file ? [file, ...files.importsOf(file)] : [];
  const engine = near.find((path) => files.has(serverEngine, path));
  return file && engine && ![file, engine].some((path) => files.has(/sqlite/i, path)) ? file : undefined;
}

export function storeCalls(files: SourceFiles, options: string): RegExp | undefined {
  const settings = settingsFiles(files, options).map((path) => files.code(path));
  // The first file that names a cache overrides those that it loads.
  const cache = settings.find((code) => cacheServer.test(code) || cacheInMemory.test(code)) ?? '';
  const switchesForTests = cacheInMemory.test(cache) && /pytest|\bTESTING\b|\bclass Test|["']test["']/.test(cache);
  const calls = [
    ...(cacheServer.test(cache) && !switchesForTests ? [cacheCalls] : []),
    ...(settings.some((code) => celeryBroker.test(code)) && !settings.some((code) => runsTasksAtOnce.test(code))
      ? [celeryCalls]
      : []),
    ...(settings.some((code) => code.includes('memcached://')) ? [clientCalls] : []),
    ...(settings.some((code) => code.includes('RQ_QUEUES')) ? [queueCalls] : []),
  ];
  return calls.length > 0 ? new RegExp(calls.join('|')) : undefined;
}
