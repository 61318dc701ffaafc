/** A build whose output git tracks is not run in place. Tells what loads that output, and what goes unchecked. */
import { posix } from 'node:path';
import type { Chooser } from '../choosing/chooser.ts';
import type { Omission } from '../choosing/steps.ts';
import { listedRootOf, type ProjectFiles } from '../project-files.ts';
import { parseManifest } from './manifest.ts';

/** A file that only makes git keep its folder. */
export const isPlaceholder = (path: string): boolean => /(?:^|\/)\.(?:keep|gitkeep|gitignore)$/.test(path);

const isTest = (path: string): boolean => /(?:^|[./_-])(?:tests?|specs?|e2e)(?:__)?[./_-]/.test(path);
const isCode = /\.(?:[cm]?[jt]sx?|vue|svelte|sh|bats|py|go|rs|rb|php)$|(?:^|\/)bin\/[\w-]+$/;
const loading = /\b(?:from|import|require)\s*\(?\s*['"`]([^'"`\n]+)/g;

/** The files that may load a project's `output`. All paths start at the root. */
export function usersOfOutput(output: string, project: ProjectFiles, root: ProjectFiles): string[] {
  const isOutput = (path: string): boolean => `${path}/`.startsWith(`${output}/`) || `${path}.js` === output;
  const { name, main = 'index.js', module, exports, bin } = Object(parseManifest(project.read('package.json')));
  const entries = JSON.stringify([main, module, exports, bin]).match(/(?<=")[\w.][^"]*(?=")/g) ?? [];
  const isEntry = entries.some((path) => isOutput(posix.join(project.folder, path)));
  // A test may also start the output or read it, by a path that it puts together.
  const part = posix.basename(output).replace(/\W/g, '\\$&');
  const namesOutput = new RegExp(`['"\`/]${part}['"\`/]|\\s${part}/`);
  const loads = (path: string): boolean => {
    const code = root.read(path);
    const isLoaded = (wanted: string): boolean => {
      if (!wanted.startsWith('.')) return `${wanted}/`.startsWith(`${name}/`) && (isEntry || namesOutput.test(wanted));
      const target = posix.join(posix.dirname(path), wanted).replace(/\/$/, '');
      return isOutput(target) || (isEntry && target === project.folder);
    };
    const imported = [...code.matchAll(loading)].map(([, wanted = '']) => wanted);
    if (imported.some(isLoaded)) return true;
    const rest = code.replace(loading, '');
    return isTest(path) && (namesOutput.test(rest) || (isEntry && /\b(?:pkg|package\w*)\.(?:bin|main)\b/.test(rest)));
  };
  return root.paths().filter((path) => isCode.test(path) && !isOutput(path) && loads(path));
}

/** The folder that CI compares with its commit, after a build of any name. */
const comparedInCi = /\bgit (?:diff|status)\b.* (?:\.\/)?(dist|lib|build|out)\b/;

const trackedBy = ({ tool, why }: Omission): string | undefined =>
  tool?.role === 'build' || tool?.emits ? /^changes (.*), which git tracks$/.exec(why)?.[1] : undefined;

export function notesOnCommittedBuilds({ leftOut }: Chooser, files: ProjectFiles): string[] {
  const root = listedRootOf(files);
  const notes: string[] = [];
  const outputs: string[] = files.folder === '.' ? (comparedInCi.exec(files.automation())?.slice(1) ?? []) : [];
  for (const each of leftOut.filter(({ offer }) => offer.folder === files.folder)) {
    const builds = each.omitted.filter(trackedBy);
    // A build that only writes elsewhere has lost no part.
    const spared = builds.filter(({ isPart }) => isPart);
    each.omitted = each.omitted.filter((omission) => !spared.includes(omission));
    notes.push(...spared.map(({ tool, why }) => `\`${tool?.name}\` is run so that it no longer ${why}.`));
    outputs.push(...builds.map((build) => posix.join(build.folder ?? files.folder, trackedBy(build) ?? '')));
  }
  for (const output of new Set(outputs)) {
    if (outputs.some((other) => output.startsWith(`${other}/`))) continue;
    if (root.paths().every((path) => !`${path}/`.startsWith(`${output}/`) || isPlaceholder(path))) continue;
    const start = usersOfOutput(output, files, root).some(isTest)
      ? `The tests use the committed ${output}, so they miss a change to its sources until it is built again.`
      : `No check tells whether the committed ${output} is up to date.`;
    notes.push(`${start} To keep it up to date, add its build as a check with "drift": true.`);
  }
  return [...new Set(notes)];
}
