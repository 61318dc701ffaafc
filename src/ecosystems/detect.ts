import type { DetectedCheck, Ecosystem, Formatter, WorkflowStep } from './ecosystem.ts';
import { go } from './go/index.ts';
import { node } from './node/index.ts';
import { nodeSetup } from './node/workflow-setup.ts';
import { projectFiles } from './project-files.ts';
import { python } from './python/index.ts';
import { rust } from './rust/index.ts';

const ECOSYSTEMS: Ecosystem[] = [node, python, go, rust];

export interface DetectedProject {
  labels: string[];
  checks: DetectedCheck[];
  formatters: Formatter[];
  notes: string[];
  setup: WorkflowStep[];
}

/** Reads the project's manifests and settings. Runs nothing. */
export function detectProject(root: string): DetectedProject {
  const files = projectFiles(root);
  // turngate itself needs Node, whatever the project is written in.
  const setup = files.find('package.json') ? [] : [nodeSetup(files)];
  const project: DetectedProject = { labels: [], checks: [], formatters: [], notes: [], setup };
  for (const { id, detect } of ECOSYSTEMS) {
    const found = detect(files);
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
  return project;
}
