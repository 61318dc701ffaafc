/** What the environments of tox and the sessions of nox have in common. */
import { quoted } from '../scripts.ts';

export interface Session {
  name: string;
  /** It runs when none is named. */
  isDefault: boolean;
  /** Its labels or tags. */
  tags: string[];
  folder: string;
  commands: string[];
}

/** Of the variables that a session sets, those without which its tests would not start. */
export const withNeededVariables = (variables: [string, string][], command: string): string =>
  variables
    .filter(([name, value]) => /^(?:PYTHONPATH|DJANGO_\w+)$/.test(name) && /^[\w./:-]+$/.test(value))
    .map(([name, value]) => `${name}=${quoted(value)} `)
    .join('') + command;
