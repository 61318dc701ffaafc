/** Whether tests may change files that git tracks: by themselves, through the code that they call, or through what they start. */
import { type ParsedPath, posix } from 'node:path';
import { foldersAbove } from '../../../platform/paths.ts';
import { programOf } from '../../harm.ts';
import { doubtAboutWrites, hasWrites } from '../own-programs.ts';
import { supportsTests } from '../source-files.ts';
import { sqliteDefaultsOf } from './address-variables.ts';
import { sharedTexts } from './databases.ts';
import type { Question } from './judged-test.ts';
import { startsForReal } from './machine-use.ts';
import { ownDatabase } from './own-database.ts';
import type { Suite } from './suite.ts';

const pathOrName = String.raw`(\w+|["'][^"'\n]+["'])`;
/** Captures what a call writes to. */
const writing = new RegExp(
  String.raw`\b(?:to_(?:csv|json|excel|parquet)|writeFile(?:Sync)?|WriteFile)\(\s*${pathOrName}[,)]|\bopen\(${pathOrName}, *["'][wa]|\b(\w+)\.write_(?:text|bytes)\(`,
  'g',
);
/** Expected results are written anew only on request, or if they are missing. */
const request = /\bif\b.*(?:update|regen|record|golden|write|bless|accept|exist|env)/i;
const isOnRequest = (code: string, at: number): boolean => request.test(code.slice(Math.max(at - 400, 0), at));

/** The names and quoted paths that code writes to in every run. */
const targetsIn = (code: string): string[] =>
  [...code.matchAll(writing)].flatMap(({ index, 1: first, 2: opened, 3: own }) =>
    isOnRequest(code, index) ? [] : (first ?? opened ?? own ?? []),
  );

const endsTrackedPath = ({ files }: Suite, path: string): boolean =>
  files.all.some((each) => `/${each}`.endsWith(`/${path}`));

/** The paths that code writes to, where it spells them out from its own folder or from above the current one. */
function pathsWrittenBy(code: string): string[] {
  return targetsIn(code).flatMap((target) => {
    const value = /^[A-Z_]+$/.test(target) ? (new RegExp(`\\b${target} = (.*)`).exec(code)?.[1] ?? '') : target;
    if (!/^["']\.\.\/|__dirname|__file__|import\.meta/.test(value)) return [];
    const path = (value.match(/(?<=["'])[\w./-]+(?=["'])/g) ?? []).join('/').replace(/^(?:\.*\/)+/, '');
    return path.includes('/') ? path : [];
  });
}

const programName = /(?<=["'`/ ])[\w.-]+(?:\/[\w.-]+)*\.(?:[cm]?[jt]s|py)(?=["'` ])/g;
const scriptCall = /(?<=\b(?:exec|spawn)\w*\(\s*["'`])(?:npm|pnpm|yarn|bun) [\w: -]+(?=["'`])/g;
const moduleName = /(?<=["']-m["'],\s*["'])[\w.]+/g;
const usesTemporaryFolder = /tmp|\btemp|mkdtemp|Temporary/i;
const knowsOwnPlace = /__dirname|__file__|import\.meta/;
/** Such a program may be told to write elsewhere. */
const takesPlace = /\benv\.|environ|getenv|argv|argparse|parseArgs/;

function programsNamedIn({ files, reader, command }: Suite, code: string): string[] {
  const lines = code.replace(/^.*(?:\bimport\b|\bfrom |require\(|readFile|read_text|assert|expect).*/gm, '');
  const behindScripts = (lines.match(scriptCall) ?? [])
    .flatMap((line) => reader.expand(line, command.folder).commands)
    .flatMap((each) => programOf(each, reader) ?? []);
  const modules = (lines.match(moduleName) ?? []).map((name) => `${name.replaceAll('.', '/')}.py`);
  return [...new Set([...(lines.match(programName) ?? []), ...behindScripts, ...modules])].flatMap((name) => {
    const end = `/${posix.normalize(name).replace(/^(?:\.\.\/)+/, '')}`;
    const found = files.all.filter((path) => `/${path}`.endsWith(end) && !supportsTests.test(path));
    return found.length === 1 ? found : [];
  });
}

/** Captures the name of a file at a fixed place, in which a program keeps the record of its runs. */
const recordOfRuns =
  /^(?:const )?[A-Z_]+ = .*(?:ROOT|__dirname|__file__).*["']([\w/-]*(?:latest|last_run|history)[\w-]*\.\w+)["']/m;
const writesFile = /\.write_text\(|\bwriteFile(?:Sync)?\(|\bjson\.dump\(/;

function startsWriter(suite: Suite, file: string): boolean {
  const { files } = suite;
  const test = files.code(file);
  const words = test.match(/(?<=["'` ])--[\w-]+/g) ?? [];
  const hasOwnFolder = usesTemporaryFolder.test(test);
  // The test runs a copy of the program.
  if (hasOwnFolder && /\b(?:copy\w*|cp(?:Sync)?)\(/.test(test)) return false;
  const keepsRecord = (path: string): boolean =>
    files.has(writesFile, path) && files.all.includes(recordOfRuns.exec(files.code(path))?.[1] ?? '');
  return programsNamedIn(suite, test).some((path) => {
    const code = files.code(path);
    if ([path, ...files.importsOf(path)].some(keepsRecord)) return true;
    if (hasOwnFolder && (!knowsOwnPlace.test(code) || takesPlace.test(code))) return false;
    return doubtAboutWrites({ path, code }, { ...suite.command, words, folder: '.' }, files.all)?.kind === 'tracked';
  });
}

const writesItself = (suite: Suite, file: string): boolean =>
  suite.files.ask(pathsWrittenBy, file).some((path) => endsTrackedPath(suite, path));

const maxSteps = 3;

/** The expressions that a name gets its value from: by assignment, or as what a function returns. */
function originsOf(name: string, code: string, steps = maxSteps): string[] {
  const body =
    new RegExp(String.raw`^(?:function|def|func) ${name}\(.*((?:\n(?:[ \t].*)?)*)`, 'm').exec(code)?.[1] ?? '';
  const assigned = code.match(new RegExp(String.raw`(?<=(?<![\w.])${name} :?= ).*`, 'g')) ?? [];
  const values = [...new Set([...assigned, ...(body.match(/(?<=\breturn ).*/g) ?? [])])];
  if (steps === 0 || values.length > maxSteps) return values;
  const names = new Set(
    values
      .join(' ')
      .replace(/["'][^"']*["']/g, '')
      .match(/(?<![\w.])[A-Za-z_]\w*/g),
  );
  return [...values, ...[...names].flatMap((each) => originsOf(each, code, steps - 1))];
}

/** For each write whose place is found from the code's own, or is spelled out: the names of files and folders in it. */
function namesWrittenBy(code: string): string[][] {
  return [...new Set(targetsIn(code))].flatMap((target) => {
    const isSpelledOut = /^["']/.test(target);
    const origin = isSpelledOut ? target : originsOf(target, code).join('\n');
    const isInProject = isSpelledOut
      ? target.includes('/') && !/chdir|isolated_filesystem/i.test(code)
      : knowsOwnPlace.test(origin) && !usesTemporaryFolder.test(origin);
    return isInProject ? [(origin.match(/(?<=["'])[\w./-]+(?=["'])/g) ?? []).flatMap((path) => path.split('/'))] : [];
  });
}

/** The file may lie above the tests' project, so all that counts is its name and that of its folder. */
function mayWriteItself(suite: Suite, file: string): boolean {
  const { files, reader, command } = suite;
  const isThere = (path: string): boolean =>
    endsTrackedPath(suite, path) ||
    foldersAbove(command.folder).some(
      (folder) => folder !== command.folder && Boolean(reader.read(posix.join(folder, path))),
    );
  return files.ask(namesWrittenBy, file).some((all) => {
    const names = [...new Set(all)].filter((name) => /\w/.test(name));
    return names.some((folder) => names.some((name) => name !== folder && isThere(`${folder}/${name}`)));
  });
}

/** Captures the arguments of a function that is named for writing. */
const helperCall = /\b(?:[wW]rite|[sS]ave|[dD]ump|[sS]tore)(?!File\b|FileSync)[A-Z_]\w*\(((?:[^()]|\([^()]*\))*)/g;
const inOutputFolder = /(?:^|[/_-])(?:out(?:puts?)?|results?|reports?|generated|artifacts)\//;

const namesGivenToWriters = (code: string): string[] =>
  [...code.matchAll(helperCall)].flatMap(({ index, 1: given = '' }) =>
    isOnRequest(code, index) ? [] : (given.match(/(?<=["'/])[\w.-]+(?=["'])/g) ?? []),
  );

/** A helper may lie in another package, or put its path together. Then the name of a tracked output has to show it. */
function handsOutputToWriter({ files }: Suite, file: string): boolean {
  const names = files.ask(namesGivenToWriters, file);
  const isNamed = ({ name, base }: ParsedPath): boolean => names.includes(name) || names.includes(base);
  return (
    names.length > 0 &&
    !files.has(usesTemporaryFolder, file) &&
    files.all.some((path) => inOutputFolder.test(path) && isNamed(posix.parse(path)))
  );
}

/** For a suite that would take too long in a copy. */
export const changesTracked: Question = (test) =>
  test.suite.signs.runsInCopy ? undefined : test.running(test.support).find((file) => writesItself(test.suite, file));

const taskCall =
  /\b(?:exec\w*|spawn\w*|Command\w*|run|call|check_\w+|Popen|system)\(\s*(?:\w+, )?\[?\s*f?["'`](?:make|just|task|npm|pnpm|yarn|bun run|go["', ]+generate)\b(?!["', []*(?:-n|--dry-run|--version|--list)\b)/;
const namesProject = /\b(?:cwd|Dir)\b.*(?:root|repo|project_?dir|__dirname|__file__|\.\.)/i;

/** Few tasks only read, so any counts that is not started in a folder of the test's own. */
const startsTask = (code: string): boolean =>
  taskCall.test(code) && (!usesTemporaryFolder.test(code) || namesProject.test(code));

/** Go's calls and assignments, in the words of the languages whose programs are read. */
const asProgram = (code: string): string =>
  code.replace(/\b(?:os|ioutil)\.(?:WriteFile|Create|Remove(?:All)?)\(/g, 'writeFile(').replaceAll(' := ', ' = ');

const mayWrite = /write|append|output|\bopen|unlink|\brm|remove|copy|rename|save|\bto_[cep]|os\.Create/i;
const writesAnything = (code: string): boolean => hasWrites(asProgram(code));
const replacesFiles = /[mM]ock\(\s*["'](?:node:)?fs|memfs|fakefs|mock_open|afero/;
const replacesSomething = /patch|mock|stub/i;
const isTool = /(?:^|[/_-])(?:scripts?|tools?|docs?|build|update|(?:code)?gen(?:erat\w+)?)[/._-]/;
const maxFollowed = 20;

/** Every suite that loads a file asks the same of its code. */
const kindsByPlace = (): Map<string, 'tracked' | 'unknown' | undefined> => new Map();

/** A tool of the project that finds it by itself may write anywhere in it, where its path cannot be told. */
function kindOfWrite(suite: Suite, path: string): 'tracked' | 'unknown' | undefined {
  const { files, signs } = suite;
  if (!files.has(mayWrite, path) || !files.ask(writesAnything, path)) return undefined;
  const command = { ...suite.command, words: [], folder: signs.reach ? posix.dirname(path) : '.' };
  const known = files.ask(kindsByPlace, path);
  const place = JSON.stringify([suite.command.folder, path]);
  if (!known.has(place))
    known.set(place, doubtAboutWrites({ path, code: asProgram(files.code(path)) }, command, files.all)?.kind);
  const kind = known.get(place);
  return kind === 'unknown' && !(isTool.test(path) && files.has(knowsOwnPlace, path)) ? undefined : kind;
}

function callerOfWriter(suite: Suite, tests: string[]): string | undefined {
  const { files, signs } = suite;
  const startOf = (test: string): string[] => (signs.reach ? files.inFolderOf(test) : suite.filesOf(test).support);
  const loaded = files.reachedFrom(tests.flatMap(startOf)).filter((path) => !supportsTests.test(path));
  const kinds = new Map(loaded.map((path) => [path, kindOfWrite(suite, path)]));
  if (![...kinds.values()].some(Boolean)) return undefined;
  const candidates = tests.flatMap((test) => {
    if (suite.shows(replacesFiles, test)) return [];
    const near = files.importsOf(test);
    // A test with a folder of its own hands that to the code, or puts it in the place of a fixed one.
    const counts = (path: string): boolean =>
      suite.has(usesTemporaryFolder, test)
        ? kinds.get(path) === 'tracked' && files.has(knowsOwnPlace, path) && !suite.has(replacesSomething, test)
        : kinds.get(path) === 'tracked' || (kinds.get(path) === 'unknown' && near.includes(path));
    const writers = files.reachedFrom(startOf(test)).filter(counts);
    return writers.length > 0 ? { test, writers, isNear: writers.some((path) => near.includes(path)) } : [];
  });
  return candidates
    .sort((a, b) => Number(b.isNear) - Number(a.isNear))
    .slice(0, maxFollowed)
    .find(({ test, writers, isNear }) => {
      const used = suite.usedBy(test);
      return used ? writers.some((path) => kindOfWrite(used, path)) : isNear;
    })?.test;
}

const loadsSqlite = /\b(?:import|require)\b.*sqlite/;
const namesSqliteFile = /["'`][\w./-]+\.(?:db|sqlite3?)["'`]/;

/** A copy has its own copy of the SQLite file in which the person keeps their data. */
function userOfSqliteFile(suite: Suite, tests: string[]): string | undefined {
  const opensByName = (path: string): boolean =>
    suite.has(namesSqliteFile, path) && !suite.has(usesTemporaryFolder, path);
  const defaults = [...sqliteDefaultsOf(suite), ...suite.files.matching(loadsSqlite).filter(opensByName)];
  if (defaults.length === 0 || ownDatabase(suite, sharedTexts(suite))) return undefined;
  return tests.find((test) =>
    suite.files.reachedFrom(suite.filesOf(test).support).some((path) => defaults.includes(path)),
  );
}

const dataFolder = '(?:data|uploads?|storage)';
/** The bare word is mostly a key, unless it is the default of a variable or a part of a path. */
const namesDataFolder = new RegExp(
  String.raw`["'\x60](?:\./${dataFolder}[/"'\x60]|${dataFolder}/)|(?:_(?:DIR|PATH|ROOT|FOLDER)\W*(?:,|=|or|\|\||\?\?)|\bPath\(|\bcwd\(\),| /) *["']${dataFolder}["']`,
);
const drivesApplication =
  /\b(?:TestClient|ASGITransport|test_client|CliRunner|supertest|create_?[aA]pp|httptest)\b|\.inject\(|\bimport\b.*\bapp\b/;
const storesFiles =
  /\b(?:(?:append|write)File(?:Sync)?|WriteFile|createWriteStream|mkdir(?:Sync)?|MkdirAll|makedirs|multer|write_(?:text|bytes))\(|\bopen\((?:.*, *)?["'][wa]b?["']/;

/** An application keeps the person's data in a folder of the project. What a request to it calls cannot be followed. */
function userOfDataFolder(suite: Suite, tests: string[]): string | undefined {
  const { files } = suite;
  const keepers = files
    .matching(namesDataFolder)
    .filter((path) => files.has(storesFiles, path) && !files.supportsTests(path));
  const leading = files.leadingTo(keepers);
  return tests.find(
    (test) => suite.filesOf(test).support.some((path) => leading.has(path)) && suite.shows(drivesApplication, test),
  );
}

/** The test code for whose sake a suite has to run in a copy. A false alarm costs no test, so a hint is enough. */
export function writerAmongTests(suite: Suite): string | undefined {
  if (!suite.signs.runsInCopy) return undefined;
  const tests = suite.tests.filter((test) => !suite.waits(test));
  const starts = (file: string): boolean =>
    startsForReal(suite, file) && (suite.files.ask(startsTask, file) || startsWriter(suite, file));
  const support = new Set([...suite.setup, ...tests.flatMap((test) => suite.filesOf(test).support)]);
  return (
    [...support].find(
      (file) =>
        writesItself(suite, file) || mayWriteItself(suite, file) || handsOutputToWriter(suite, file) || starts(file),
    ) ??
    callerOfWriter(suite, tests) ??
    userOfSqliteFile(suite, tests) ??
    userOfDataFolder(suite, tests)
  );
}
