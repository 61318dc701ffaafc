/** Whether a project's tests load the output of a build which git tracks. They then have to see it built anew. */
import { posix } from 'node:path';
import { type ProjectFiles, rootOf } from '../project-files.ts';
import { parseManifest } from './manifest.ts';

const isTest = (path: string): boolean => /(?:^|[./_-])(?:tests?|specs?|e2e)(?:__)?[./_-]/.test(path);
const isCode = /\.(?:[cm]?[jt]sx?|vue|svelte|sh|bats|py|go|rs|rb|php)$|(?:^|\/)bin\/[\w-]+$/;
const loading = /\b(?:from|import|require)\s*\(?\s*['"`]([^'"`\n]+)/g;

/** `output` starts at the root. A test may load it through any other code. */
export function isLoaded(output: string, project: ProjectFiles): boolean {
  const root = rootOf(project);
  const isOutput = (path: string): boolean => `${path}/`.startsWith(`${output}/`) || `${path}.js` === output;
  const { name, main = 'index.js', module, exports, bin } = Object(parseManifest(project.read('package.json')));
  const entries = JSON.stringify([main, module, exports, bin]).match(/(?<=")[\w.][^"]*(?=")/g) ?? [];
  const isEntry = entries.some((path) => isOutput(posix.join(project.folder, path)));
  // A test may also start the output or read it, by a path that it puts together.
  const part = posix.basename(output).replace(/\W/g, '\\$&');
  const namesOutput = new RegExp(`['"\`/]${part}['"\`/]|\\s${part}/`);
  const loads = (path: string): boolean => {
    const code = root.read(path);
    const isWanted = (wanted: string): boolean => {
      if (!wanted.startsWith('.')) return `${wanted}/`.startsWith(`${name}/`) && (isEntry || namesOutput.test(wanted));
      const target = posix.join(posix.dirname(path), wanted).replace(/\/$/, '');
      return isOutput(target) || (isEntry && target === project.folder);
    };
    const imported = [...code.matchAll(loading)].map(([, wanted = '']) => wanted);
    if (imported.some(isWanted)) return true;
    const rest = code.replace(loading, '');
    return isTest(path) && (namesOutput.test(rest) || (isEntry && /\b(?:pkg|package\w*)\.(?:bin|main)\b/.test(rest)));
  };
  return root.paths().some((path) => isCode.test(path) && !isOutput(path) && loads(path));
}
