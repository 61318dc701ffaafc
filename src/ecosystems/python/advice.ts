import type { Advise } from '../faults.ts';
import { projectFiles } from '../project-files.ts';

const dependencyFiles = ['pyproject.toml', 'requirements.txt', 'requirements-dev.txt', 'setup.cfg', 'setup.py'];

/** A module that the project neither contains nor declares is missing by the code's fault, not the machine's. */
export const advise: Advise = (fault, { root, toolchain }) => {
  if (fault.kind !== 'module' || fault.ecosystem !== 'python') return undefined;
  const { name } = fault;
  const files = projectFiles(root, toolchain.env);
  if (files.find(name, `${name}.py`, `src/${name}`)) return undefined;
  const requirement = new RegExp(`(^|["'])\\s*(py|python-)?${name.replaceAll('_', '[-_]')}\\s*([<>=~!;["']|$)`, 'im');
  if (!requirement.test(files.read(...dependencyFiles))) return undefined;
  return {
    problem: `The Python module "${name}" is not installed.`,
    fix: "Install the project's dependencies, in .venv if you can.",
  };
};
