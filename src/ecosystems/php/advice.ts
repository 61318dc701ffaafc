import type { Advise } from '../faults.ts';

export const advise: Advise = ({ kind, ecosystem, name }) => {
  if (ecosystem !== 'php') return undefined;
  if (kind === 'module')
    return { problem: "The project's PHP packages are not installed.", fix: 'Run `composer install`.' };
  if (kind === 'script')
    return {
      problem: `There is no script "${name}" in composer.json.`,
      fix: 'Add it, or correct the check in turngate.jsonc.',
    };
  return {
    problem: 'The version of PHP that the project needs is not the one on PATH.',
    fix: "Install it, and put it on the PATH that the agent's host starts with.",
  };
};
