/** What the environments of tox and the sessions of nox have in common. */
import { quoted } from '../scripts.ts';
import { runsTests } from '../task-runners/task-file.ts';

export interface Session {
  name: string;
  /** It runs when none is named. */
  isDefault: boolean;
  /** Its labels or tags. */
  tags: string[];
  folder: string;
  commands: string[];
}

/** These tune a tool, may be secret, or may point the tests at a service. */
const notNeeded =
  /^(?:PYTHON(?!PATH)|PYTEST_|COVERAGE_|PIP_|UV_|TOX_|VIRTUALENV_|RUN_|PATH$|HOME$|LANG|LC_)|COLOR|KEY|TOKEN|SECRET|PASS|URL|URI|HOST|LIVE|NETWORK|INTEGRATION|E2E|UPDATE|RECORD/;

/** Of the variables that a session sets, those that its tests may need. */
export const withNeededVariables = (variables: [string, string][], command: string): string =>
  variables
    .filter(
      ([name, value]) =>
        (/^(?:PYTHONPATH|DJANGO_\w+)$/.test(name) ||
          (runsTests(command) && /^\w+$/.test(name) && !notNeeded.test(name))) &&
        /^[\w./:-]+$/.test(value ?? ''),
    )
    .map(([name, value]) => `${name}=${quoted(value)} `)
    .join('') + command;
