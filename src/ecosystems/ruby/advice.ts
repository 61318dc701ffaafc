import type { Advise } from '../faults.ts';

export const advise: Advise = ({ kind, ecosystem, name }) => {
  if (ecosystem !== 'ruby') return undefined;
  if (kind !== 'runtime') return { problem: `The gem "${name}" is not installed.`, fix: 'Run `bundle install`.' };
  return {
    problem: 'The version of Ruby that the project needs is not the one on PATH.',
    fix: "Install it, and put it on the PATH that the agent's host starts with.",
  };
};
