import { commandsIn } from '../../effects/commands.ts';
import { unwrappedCommands } from './script-calls.ts';

/** The arguments that make a command list all of its errors, so that two runs can be compared. */
export function argumentsForFullOutput(script: string): string[] {
  const [words = []] = unwrappedCommands(script);
  const command = words.join(' ');
  if (commandsIn(script).length > 1 || words.includes('--')) return [];
  if (/^biome (?:check|ci|lint|format)\b(?!.*--max-diagnostics)/.test(command)) return ['--max-diagnostics=1000'];
  return /^turbo (?!.*--continue)/.test(command) ? ['--continue'] : [];
}

/** Makes pnpm go on after a package fails. It takes --no-bail only ahead of the script's name. */
export function withNoBail(step: string): string {
  const recursive = /^pnpm (?:.* )?(?:-r|--recursive|--filter|-F)[ =]/.test(step) && !/-bail\b/.test(step);
  return recursive && commandsIn(step).length === 1 ? step.replace('pnpm', 'pnpm --no-bail') : step;
}
