/** A project may run one command for each `GOOS`. */
import type { Chosen } from '../choosing/chooser.ts';
import type { Command } from '../scripts.ts';

const targetSystem = /^(?:GO(?:OS|ARCH)=\w+ )+/;

/** Of such runs, the check is the one for the machine that it is on. */
export function keepToOwnSystem(check: Chosen, runs: Command[]): void {
  const lines = check.commands.map(({ words }) => words.join(' '));
  const systems = runs.filter(({ words }) => lines.includes(words.join(' '))).map(({ variables }) => variables?.GOOS);
  const isUsual = (system = 'linux'): boolean => system === 'linux' || system === 'darwin';
  if (new Set(systems).size > 1 && systems.some(isUsual)) check.text = check.text.replace(targetSystem, '');
}
