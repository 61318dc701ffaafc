import { parse } from 'yaml';
import type { ProjectFiles } from '../project-files.ts';
import { valueIn } from '../test-environment.ts';

type Settings = Record<string, unknown>;
const settingsFile = 'config/database.yml';

/** The file that a developer is meant to copy, as long as the settings themselves are missing. */
export function sampleOfSettings(files: ProjectFiles): string | undefined {
  const names = files.find(settingsFile) ? [] : files.list('config');
  const sample = names.find((name) => /^database\b.*(?:sample|example|template|dist)/.test(name));
  return sample && `config/${sample}`;
}

const servers: Record<string, string> = {
  postg: 'PostgreSQL',
  mysql: 'MySQL',
  trilogy: 'MySQL',
  sqlserver: 'SQL Server',
};

/** The kind of server that holds the databases, if they are not files. */
export function serverOf(files: ProjectFiles): string | undefined {
  const text = files.read(sampleOfSettings(files) ?? settingsFile);
  const adapterIn = (part = ''): string | undefined => /^ *adapter:(.*)/m.exec(part)?.[1];
  const adapter = adapterIn(/^test:.*\n(?: .*\n?)*/m.exec(text)?.[0]) ?? adapterIn(text);
  return Object.entries(servers).find(([name]) => adapter?.includes(name))?.[1];
}

/** The databases of one environment, which may have several. Embedded Ruby stands for itself. */
function databasesOf(settings: unknown): string[] {
  if (typeof settings !== 'object' || settings === null) return [];
  const { url, database } = settings as Settings;
  // The check runs without DATABASE_URL, which leaves such a `url` empty.
  const named = /^ERB_+ENV_+DATABASE_URL_+$/.test(String(url)) ? database : (url ?? database);
  return named ? [String(named)] : Object.values(settings).flatMap(databasesOf);
}

/** Why the tests may not have a database of their own, if that is so. */
export function sharedDatabaseReason(files: ProjectFiles): string | undefined {
  const urlIn = (...names: string[]): string | undefined => valueIn(files.read(...names), 'DATABASE_URL');
  const [usual, forTests] = [urlIn('.env'), urlIn('.env.test.local', '.env.test')];
  if (usual && (forTests ?? usual) === usual)
    return 'DATABASE_URL in .env applies to them too. Set another in .env.test';
  const file = sampleOfSettings(files) ?? settingsFile;
  if (!files.find(file))
    return files.list('config').some((name) => name.startsWith('database.')) ? `${file} does not exist yet` : undefined;

  let settings: Settings;
  try {
    const text = files
      .read(file)
      .replace(/<%(=?)([\s\S]*?)%>/g, (_, prints, code) => (prints ? `ERB_${code.replace(/\W/g, '_')}` : ''));
    settings = parse(text, { merge: true, uniqueKeys: false, logLevel: 'error' }) ?? {};
  } catch {
    return `${file} cannot be read without running it`;
  }
  const others = ['development', 'production'].flatMap((name) => databasesOf(settings[name]));
  // A name that is computed may come out the same in every environment, unless it speaks of tests.
  const isOwn = (name: string): boolean =>
    /Rails_env|:memory:/.test(name) ||
    (!others.includes(name) && (!name.startsWith('ERB_') || /^ERB_+ENV_+(?:fetch_+)?[A-Z_]*TEST|_test$/.test(name)));
  const own = databasesOf(settings.test);
  return forTests || (own.length > 0 && own.every(isOwn)) ? undefined : `${file} gives them none of their own`;
}
