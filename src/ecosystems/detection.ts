/** What `init` learns about a project from its manifests and settings. */
import { posix } from 'node:path';
import { projectFolders } from './choosing/project-folders.ts';
import type { Ecosystem } from './ecosystem.ts';
import { nodeSetup } from './node/workflow-setup.ts';
import { type ProjectFiles, projectFiles } from './project-files.ts';
import { collect, ecosystems, fileNameTest } from './registry.ts';

export interface DetectedCheck {
  name: string;
  run: string;
  after?: string[];
  heavy?: boolean;
  /** Relative to the project's folder, which is the default. */
  cwd?: string;
}

export interface Formatter {
  name: string;
  /** The extensions of the files that it is for. */
  extensions: string[];
  /** Rewrites `{file}`. */
  format: string;
}

export type WorkflowStep =
  { run: string; 'working-directory'?: string } | { uses: string; with?: Record<string, string | boolean> };

/** What one ecosystem proposes for the project in one folder. Its commands are written to run in that folder. */
export interface Proposal {
  /** What kind of project it is, for people: "pnpm workspace". */
  label: string;
  checks: DetectedCheck[];
  formatter?: Formatter;
  /** What was left out, and why. */
  notes?: string[];
  /** GitHub Actions steps that install the toolchain and the dependencies. */
  setup: WorkflowStep[];
  /** Whether a folder below, which has a manifest of this ecosystem too, is a part of this project. By default it is. */
  covers?(folder: string): boolean;
}

/** Is asked about the root, and about each folder below that has one of the ecosystem's `rootFiles`. */
export type Detect = (files: ProjectFiles) => Proposal | undefined | Promise<Proposal | undefined>;

export interface DetectedProject {
  labels: string[];
  checks: DetectedCheck[];
  formatters: Formatter[];
  notes: string[];
  setup: WorkflowStep[];
}

/** Whether a file marks its folder as the root of a project for which checks can be proposed. */
export const isRootFile = fileNameTest(() => collect(({ detection }) => detection?.rootFiles));

async function proposalsOf({ detection }: Ecosystem, root: ProjectFiles): Promise<[ProjectFiles, Proposal][]> {
  const found: [ProjectFiles, Proposal][] = [];
  if (!detection) return found;
  const { detect } = await detection.load();
  for (const folder of projectFolders(root, detection.rootFiles)) {
    const isCovered = found.some(([outer, { covers = () => true }]) => {
      const path = posix.relative(`/${outer.folder}`, `/${folder}`);
      return !path.startsWith('..') && covers(path);
    });
    const files = root.below(folder);
    const proposal = isCovered ? undefined : await detect(files);
    if (proposal) found.push([files, proposal]);
  }
  return found;
}

/** Reads files and runs nothing. Throws an `UnreadableProject` for a manifest that does not parse. */
export async function detectProject(root: string, env: NodeJS.ProcessEnv): Promise<DetectedProject> {
  const files = projectFiles(root, env);
  const project: DetectedProject = { labels: [], checks: [], formatters: [], notes: [], setup: [] };
  for (const ecosystem of ecosystems)
    for (const [{ folder }, found] of await proposalsOf(ecosystem, files)) {
      const taken = new Set(project.checks.map(({ name }) => name));
      const prefix = folder === '.' ? '' : `${folder}:`;
      const unique = (name: string) => prefix + (taken.has(prefix + name) ? `${ecosystem.id}-${name}` : name);
      project.labels.push(folder === '.' ? found.label : `${found.label} in ${folder}`);
      for (const { name, run, after, heavy, cwd = '.' } of found.checks) {
        const place = posix.join(folder, cwd);
        project.checks.push({ name: unique(name), run, after: after?.map(unique), heavy, cwd: place });
      }
      if (found.formatter && folder === '.') project.formatters.push(found.formatter);
      project.notes.push(...(found.notes ?? []));
      project.setup.push(...found.setup);
    }
  // turngate itself needs Node, whatever the project is written in.
  const node = nodeSetup(files);
  if (!project.setup.some((step) => 'uses' in step && step.uses === node.uses)) project.setup.unshift(node);
  return project;
}
