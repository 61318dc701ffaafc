/** What `init` learns about a project from its manifests and settings. */
import { nodeSetup } from './node/workflow-setup.ts';
import { type ProjectFiles, projectFiles } from './project-files.ts';
import { collect, ecosystems } from './registry.ts';

export interface DetectedCheck {
  name: string;
  run: string;
  after?: string[];
  heavy?: boolean;
}

export interface Formatter {
  name: string;
  /** The extensions of the files that it is for. */
  extensions: string[];
  /** Rewrites `{file}`. */
  format: string;
}

export type WorkflowStep = { run: string } | { uses: string; with?: Record<string, string | boolean> };

/** What one ecosystem proposes for a project. */
export interface Proposal {
  /** What kind of project it is, for people: "pnpm workspace". */
  label: string;
  checks: DetectedCheck[];
  formatter?: Formatter;
  /** What was left out, and why. */
  notes?: string[];
  /** GitHub Actions steps that install the toolchain and the dependencies. */
  setup: WorkflowStep[];
}

/** Proposes nothing for a project of another kind. */
export type Detect = (files: ProjectFiles) => Proposal | undefined | Promise<Proposal | undefined>;

export interface DetectedProject {
  labels: string[];
  checks: DetectedCheck[];
  formatters: Formatter[];
  notes: string[];
  setup: WorkflowStep[];
}

/** The files that mark a folder as the root of a project for which checks can be proposed. */
export const rootFiles = (): string[] => collect(({ detection }) => detection?.rootFiles);

/** Reads files and runs nothing. Throws an `UnreadableProject` for a manifest that does not parse. */
export async function detectProject(root: string, env: NodeJS.ProcessEnv): Promise<DetectedProject> {
  const files = projectFiles(root, env);
  const project: DetectedProject = { labels: [], checks: [], formatters: [], notes: [], setup: [] };
  for (const { id, detection } of ecosystems) {
    const found = await (await detection?.load())?.detect(files);
    if (!found) continue;
    const taken = new Set(project.checks.map(({ name }) => name));
    const unique = (name: string) => (taken.has(name) ? `${id}-${name}` : name);
    project.labels.push(found.label);
    project.checks.push(
      ...found.checks.map((check) => ({ ...check, name: unique(check.name), after: check.after?.map(unique) })),
    );
    if (found.formatter) project.formatters.push(found.formatter);
    project.notes.push(...(found.notes ?? []));
    project.setup.push(...found.setup);
  }
  // turngate itself needs Node, whatever the project is written in.
  const node = nodeSetup(files);
  if (!project.setup.some((step) => 'uses' in step && step.uses === node.uses)) project.setup.unshift(node);
  return project;
}
