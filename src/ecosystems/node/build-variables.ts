/** A build that prerenders pages runs the application's code, which reads its variables and may connect to its database. */
import { isCarried } from '../carried-variables.ts';
import type { CiLine } from '../choosing/automation/jobs.ts';
import type { Chooser, Chosen } from '../choosing/chooser.ts';
import { filesAt, type ProjectFiles } from '../project-files.ts';
import type { Command } from '../scripts.ts';
import { nowhere, valueIn } from '../test-environment.ts';
import { envFilesOf } from './build-effects.ts';
import { declaredVersions, readManifest } from './manifest.ts';

function runsApplication({ words, folder }: Command, files: ProjectFiles): boolean {
  const line = words.join(' ');
  if (/^(?:next|nux[ti]|astro|gatsby|react-router|remix) (?:build|generate|vite:build)/.test(line)) return true;
  const declared = /^(?:vite|vp) build/.test(line) ? declaredVersions(readManifest(filesAt(folder, files).root)) : {};
  return ['@sveltejs/kit', '@tanstack/react-start', 'vike'].some((name) => name in declared);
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
    if (!line) return ofMongoose;
    // An empty file would lack the tables that the job makes first.
    const isFilled = lines.some(({ job, text }) => job === line.job && /migrat|seed|db[: ]push/.test(text));
    const ofCi = Object.entries(line.variables ?? {}).flatMap(([name, inCi]): [string, string][] => {
      const value =
        /^\w+$/.test(name) && standInFor(name, `${inCi}`, line, valueIn(own, name), valueIn(examples, name));
      return value && !(isFilled && value.startsWith('file:')) ? [[name, value]] : [];
    });
    return [...ofMongoose, ...ofCi];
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
