/** A build that prerenders pages runs the application's code, which reads its variables and may connect to its database. */
import { isCarried } from '../carried-variables.ts';
import type { CiLine } from '../choosing/automation/jobs.ts';
import type { Chooser, Chosen } from '../choosing/chooser.ts';
import { movesOrSwitchesOff, protectionsIn } from '../choosing/preparations.ts';
import { SourceFiles } from '../choosing/source-files.ts';
import { filesAt, type ProjectFiles } from '../project-files.ts';
import type { Command, ScriptReader } from '../scripts.ts';
import { nowhere, valueIn } from '../test-environment.ts';
import { envFilesOf } from './build-effects.ts';
import { declaredVersions, readManifest } from './manifest.ts';
import { suite } from './suite.ts';

function runsApplication({ words, folder }: Command, files: ProjectFiles): boolean {
  const line = words.join(' ');
  if (/^(?:next|nux[ti]|astro|gatsby|react-router|remix) (?:build|generate|vite:build)/.test(line)) return true;
  const declared = /^(?:vite|vp) build/.test(line) ? declaredVersions(readManifest(filesAt(folder, files).root)) : {};
  return ['@sveltejs/kit', '@tanstack/react-start', 'vike'].some((name) => name in declared);
}

const fileDatabase =
  /["'](?:better-sqlite3[\w-]*|sqlite3?|(?:node|bun):sqlite|@libsql\/client|libsql|@electric-sql\/pglite|duckdb)["']/;
const opensOnLoad =
  /^(?:export )?(?:const|let|var) \w+[^=\n]*=(?!.*(?:=>|:memory:))\s*.*\b(?:Database\w*|PGlite|\w+(?:D[bB]|Database|Connection|Client)|drizzle|open)\(/m;
const homeFolder = /\bhomedir\(\)|\benv\.(?:HOME|USERPROFILE)\b|\benvPaths\(/;
const page = /^(?:src\/)?(?:app|pages|routes|server)\//;

/** For each module of the pages that opens a database file in the home folder as it loads: the code that says where. */
function homeDatabasesOf(files: ProjectFiles): { path: string; code: string }[] {
  const reader: Pick<ScriptReader, 'read'> = { read: (path) => files.read(path) };
  const sources = new SourceFiles(suite, '.', reader as ScriptReader, files);
  const pages = sources.named(page).filter((path) => !/[._](?:test|spec)\.|__tests__/.test(path));
  return sources
    .reachedFrom(pages)
    .filter((path) => sources.has(fileDatabase, path) && sources.has(opensOnLoad, path))
    .map((path) => ({ path, code: [path, ...sources.importsOf(path)].map((each) => sources.code(each)).join('\n') }))
    .filter(({ code }) => homeFolder.test(code));
}

/**
 * The places for data that a check's builds take from any step of CI, since the code names them. `unprotected` is a module
 * that would open the person's own database in spite of these and the `given` variables.
 */
export function homeDataOf(
  check: Chosen,
  chooser: Chooser,
  files: ProjectFiles,
  given: Record<string, string>,
): { places: Record<string, string>; unprotected?: string } {
  const places: Record<string, string> = {};
  for (const { folder, variables } of check.commands.filter((command) => runsApplication(command, files)))
    for (const { path, code } of homeDatabasesOf(filesAt(folder, files))) {
      const isRead = (name: string): boolean => /(?:DIR|PATH|HOME|FILE|ROOT|UR[LI])$/.test(name) && code.includes(name);
      if (Object.keys({ ...variables, ...given }).some(isRead)) continue;
      const named = protectionsIn(chooser.required, folder).filter(([name]) => isRead(name));
      if (named.length === 0) return { places, unprotected: path };
      Object.assign(places, Object.fromEntries(named));
    }
  return { places };
}

const server = /^(postgres(?:ql)?|mysql|mariadb|mongodb|redis)(?:s|\+\w+)?:\/\//;
const namesDatabase = /^(?:DATABASE|DB|POSTGRES|MYSQL|MONGO(?:DB)?)_UR[LI]$/;
const placeholder = /(?<![a-z])(?:placeholder|dummy|fake|mock|example|test|ci)(?![a-z])/i;

/** `own` is what the person's env files give the variable, and `example` what the project suggests. */
function standInFor(name: string, value: string, line: CiLine, own?: string, example = ''): string | undefined {
  const isSecret = namesDatabase.test(name) && value.includes('secrets.');
  const [, scheme] = server.exec(isSecret ? (own ?? example) : value) ?? [];
  if (scheme) return `${scheme}://${nowhere.address}/${scheme === 'redis' ? 0 : 'none'}`;
  if (line.hasServer) return undefined;
  if (namesDatabase.test(name) && /^file:[\w./-]+$/.test(value)) return 'file:$(mktemp -d)/build.db';
  if (/^SKIP_\w*VALIDATION$/.test(name)) return isCarried(name, value) ? value : undefined;
  // It may end up in the output, so it does not take the place of a real one.
  if (own !== undefined || !placeholder.test(value) || /(?:^|_)ENV$/.test(name)) return undefined;
  return /^https?:/.test(value) ? `http://${nowhere.address}` : isCarried(name, value) ? value : undefined;
}

/** Mongoose makes collections and indexes as soon as it connects. A build that CI runs without an address needs none. */
function mongooseVariablesOf(files: ProjectFiles, envFiles: string, line?: CiLine): [string, string][] {
  if (!('mongoose' in declaredVersions(readManifest(files.root)))) return [];
  const names = envFiles.match(/^\w+(?= *= *["']?mongodb)|^MONGO(?:DB)?_UR[LI]\b/gm) ?? [];
  const needsNone = (name: string): boolean =>
    line?.isBare === true && !(name in (line.variables ?? {})) && process.platform !== 'win32';
  return names.map((name) => [name, needsNone(name) ? '' : `mongodb://${nowhere.address}/none`]);
}

const buildsReactApp = ({ words }: Command): boolean =>
  /^(?:react-scripts|craco|react-app-rewired) build/.test(words.join(' '));

/** Create React App fails on warnings where `CI` is set, as it is for checks. A project's CI may switch that off. */
function allowsWarnings({ commands, text }: Chosen, chooser: Chooser): boolean {
  const own = commands.find(buildsReactApp);
  if (!own || 'CI' in (own.variables ?? {}) || /\bCI=/.test(text)) return false;
  const runs = chooser.required.filter((line) =>
    chooser.commandsOf(line).some((each) => each.folder === own.folder && buildsReactApp(each)),
  );
  const switchesOff = (line: CiLine): boolean =>
    /\bCI=["']*(?:false)?["']* /i.test(line.text) || /^(?:false)?$/i.test(`${line.variables?.CI}`);
  return runs.length > 0 && runs.every(switchesOff);
}

/** What a check's builds get in place of the variables that CI gives them. */
export function buildVariablesOf(check: Chosen, chooser: Chooser, files: ProjectFiles): Record<string, string> {
  const lines: CiLine[] = chooser.required;
  const builders = check.commands.filter((command) => runsApplication(command, files));
  const given = builders.flatMap(({ words, folder }) => {
    const isSame = (other: Command): boolean =>
      other.folder === folder && other.words[0] === words[0] && runsApplication(other, files);
    const runs = lines.filter((line) => chooser.commandsOf(line).some(isSame));
    const line = runs.find(({ hasServer }) => !hasServer) ?? runs[0];
    const here = filesAt(folder, files);
    const [own, examples] = [envFilesOf(here), here.read('.env.example') + files.read('.env.example')];
    const ofMongoose = mongooseVariablesOf(here, `${examples}\n${own}`, line);
    const protections = protectionsIn(runs, folder, movesOrSwitchesOff);
    if (!line) return [...protections, ...ofMongoose];
    // An empty file would lack the tables that the job makes first.
    const isFilled = lines.some(({ job, text }) => job === line.job && /migrat|seed|db[: ]push/.test(text));
    const ofCi = Object.entries(line.variables ?? {}).flatMap(([name, inCi]): [string, string][] => {
      const value =
        /^\w+$/.test(name) && standInFor(name, `${inCi}`, line, valueIn(own, name), valueIn(examples, name));
      return value && !(isFilled && value.startsWith('file:')) ? [[name, value]] : [];
    });
    return [...protections, ...ofMongoose, ...ofCi];
  });
  if (allowsWarnings(check, chooser)) return { CI: 'false' };
  // Turborepo hands on only the variables that its settings name.
  const isBehindTurbo =
    files.find('turbo.json', 'turbo.jsonc') && builders.some(({ folder }) => folder !== check.folder);
  return Object.fromEntries(given.length > 0 && isBehindTurbo ? [...given, ['TURBO_ENV_MODE', 'loose']] : given);
}

export function noteOnBuildVariables(variables: Record<string, string>): string[] {
  const names = Object.keys(variables).filter((name) => server.test(variables[name] ?? ''));
  const note = `The build runs without your ${names.join(', ')}, to keep it from your data.`;
  return names.length > 0 ? [`${note} If its pages need the server, take that out of the check.`] : [];
}
