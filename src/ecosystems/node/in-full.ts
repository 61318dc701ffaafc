import { commandsIn } from './script-text.ts';

/** The arguments that make a command list all of its findings, so that two runs can be compared. */
export function argumentsForFullOutput(script: string): string[] {
  const [words = [], ...others] = commandsIn(script);
  const command = words.join(' ');
  if (others.length > 0 || words.includes('--')) return [];
  if (/^biome (?:check|ci|lint|format)\b(?!.*--max-diagnostics)/.test(command)) return ['--max-diagnostics=1000'];
  return /^turbo (?!.*--continue)/.test(command) ? ['--continue'] : [];
}

/** pnpm takes --no-bail only ahead of the script's name. */
export function pastFirstPackage(step: string): string {
  const recursive = /^pnpm (?:.* )?(?:-r|--recursive|--filter|-F)[ =]/.test(step) && !/-bail\b/.test(step);
  return recursive && commandsIn(step).length === 1 ? step.replace('pnpm', 'pnpm --no-bail') : step;
}
