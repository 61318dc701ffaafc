import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadConfig } from '../../config/load.ts';
import type { DetectedProject } from '../../ecosystems/detection.ts';
import { projectFiles } from '../../ecosystems/project-files.ts';
import { schemaPath } from '../../install/installed-copy.ts';
import { applyPlan, type Plan, planInstall } from '../../install/plan.ts';
import { findRepository } from '../../platform/repository.ts';
import { configText } from './config-text.ts';
import { formatOwnFiles, satisfyLinters } from './own-files.ts';
import type { Answers } from './questions.ts';
import { workflowText } from './workflow-text.ts';

export interface Written {
  plan: Plan;
  /** The files that were not there before. */
  created: string[];
  workflow?: string;
  /** The linters' settings that had to be told to ignore the launcher. */
  edited: string[];
  /** What the person must do so that these files turn no check red. */
  todo: string[];
}

export async function writeFiles(
  root: string,
  project: DetectedProject,
  answers: Answers,
  ci: boolean,
): Promise<Written> {
  const created: string[] = [];
  const create = (file: string, text: string): void => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: 'wx' });
    created.push(file);
  };
  if (answers.choices) create(join(root, 'turngate.jsonc'), configText(answers.choices, schemaPath(root)));

  const plan = planInstall({ scope: 'project', root, hosts: answers.hosts, loaded: loadConfig(root) });
  applyPlan(plan);
  // Only JSON files need formatting: the launcher has comments that make formatters skip it.
  const isNew = ({ file, before, after }: Plan['changes'][number]) => !before && after && file.endsWith('.json');
  created.push(...plan.changes.filter(isNew).map(({ file }) => file));

  const folder = projectFiles(root, process.env).prefix.slice(0, -1);
  const name = folder ? `turngate-${folder.replace(/\W+/g, '-')}.yml` : 'turngate.yml';
  const workflow = ci ? join(findRepository(root)?.top ?? root, '.github', 'workflows', name) : undefined;
  if (workflow && !existsSync(workflow)) create(workflow, workflowText(root, folder, project.setup));

  const launchers = plan.changes
    .filter(({ file, before }) => !before && /\.(?:c?js|ts)$/.test(file))
    .map(({ file }) => file);
  const unformatted = await formatOwnFiles(root, project.formatters, created);
  const { edited, todo } = await satisfyLinters(root, launchers, created);
  await formatOwnFiles(root, project.formatters, edited);
  return { plan, created, workflow, edited, todo: [...todo, ...unformatted] };
}
