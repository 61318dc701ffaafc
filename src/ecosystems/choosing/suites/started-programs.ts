/** The project's own programs that a test starts, and whether they write where git tracks files. */
import { posix } from 'node:path';
import { programOf } from '../../harm.ts';
import { doubtAboutWrites } from '../own-programs.ts';
import { supportsTests } from '../source-files.ts';
import type { Suite } from './suite.ts';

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

export function startsWriter(suite: Suite, file: string): boolean {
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
