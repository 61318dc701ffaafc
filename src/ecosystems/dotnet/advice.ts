import type { Advise } from '../faults.ts';

export const advise: Advise = ({ kind, ecosystem, name }) => {
  if (ecosystem !== 'dotnet') return undefined;
  if (kind === 'command')
    return { problem: `The .NET tool "${name}" is not installed.`, fix: 'Run `dotnet tool restore`.' };
  return {
    problem: 'The version of .NET that the project needs is not installed.',
    fix: 'Install the SDK that global.json or the target framework names.',
  };
};
