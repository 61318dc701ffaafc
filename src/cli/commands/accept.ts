import { isGreen } from '../../checks/report.ts';
import { environmentOf } from '../../hosts/facts.ts';
import { plural } from '../../platform/wording.ts';
import { describeFailures } from '../../render/summary.ts';
import { escapeControls, hasPerson, print } from '../../render/terminal.ts';
import { accept } from '../../turn/accepted.ts';
import { runForPerson } from '../check/run.ts';
import { type Command, UsageError } from '../command.ts';
import { validProject } from '../current-project.ts';
import { cannotStore, recordControl } from '../trust/controls.ts';

/** The guard stops an agent that names this command. This stops one that has put it into a script. */
function isAgentsShell(): boolean {
  const { belongsToHost } = environmentOf(process.env);
  return Object.keys(process.env).some(
    (name) => belongsToHost(name) && /(?:CODE|AGENT|SANDBOX|CLI|THREAD_ID)$/.test(name),
  );
}

export default {
  summary: 'Say that the present failures are meant, so that no agent is sent after them',
  words: '[check…]',
  details:
    'Runs the checks, or those named, and accepts what fails. New failures still go to the agent, an acceptance ends\nwhen its failure is gone, and `turngate check` stays red. `turngate status` lists what is accepted.',
  options: {},
  examples: ['turngate accept', 'turngate accept test'],
  async run({ words }) {
    if (!hasPerson() && isAgentsShell())
      throw new UsageError("Only the person can accept a failure, and this is an agent's shell. Run it in a terminal.");
    const project = validProject();
    const { reports } = await runForPerson(project, { names: words, acceptAll: true, live: true });
    const failing = reports.filter(({ name, known }) => known && (words.length === 0 || words.includes(name)));
    if (failing.length === 0) {
      print(
        `\nNothing was accepted: ${reports.every(isGreen) ? 'no check fails' : 'no check that could run has a failure'}.`,
      );
      return 0;
    }
    if (!(await accept(project.root, failing))) throw cannotStore('The acceptance');
    await recordControl('accept', project);
    print(
      `\n${describeFailures(
        failing.map((report) => ({ ...report, showLog: report.findings.length === 0 })),
        false,
      )}\n`,
    );
    for (const { label, findings } of failing)
      print(
        `Accepted ${findings.length > 0 ? plural(findings.length, 'problem') : 'the failure'} of "${escapeControls(label)}".`,
      );
    return 0;
  },
} satisfies Command;
