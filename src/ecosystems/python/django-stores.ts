/** Django gives its tests a database of their own, but the cache and the queue of its settings. */
import type { SourceFiles } from '../choosing/source-files.ts';

/** In pytest's settings, on the command line, or as the default in manage.py. */
const settingsModule = /(?:DJANGO_SETTINGS_MODULE|--ds|--settings)["']?[ =,]+["']?([\w.]+)/;
const cacheServer = /\.RedisCache\b|\.memcached\.|\bdjango_valkey\.|\benv\.cache(?:_url)?\(/;
const cacheInMemory = /LocMemCache|DummyCache/;
const cacheCalls = String.raw`\bcache(?:s\[\S+\])?\.(?:clear|set|delete)\w*\(|\bget_redis_connection\(`;
const queueCalls = String.raw`\bget_(?:queue|worker|scheduler)\(`;

const celeryCalls = String.raw`\bstart_worker\(|\.(?:delay|apply_async)\(`;
const celeryBroker = /BROKER_URL *=(?!.*memory:)/;
const runsTasksAtOnce = /ALWAYS_EAGER *= *(?!False\b)\S/;
/** A test may also use the cache's client itself. */
const clientCalls = String.raw`\b(?:pymemcache|pylibmc)\b|\bmemcache_?client\(`;

/** `options` holds the command and its settings. */
export function storeCalls(files: SourceFiles, options: string): RegExp | undefined {
  const name = settingsModule.exec(`${options}\n${files.code('manage.py')}`)?.[1]?.replaceAll('.', '/');
  const entry = name && files.sources.find((path) => `/${files.moduleOf(path)}`.endsWith(`/${name}`));
  if (!entry) return undefined;
  const settings = files.reachedFrom([entry]).map((path) => files.code(path));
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
