import { hostNamed } from '../../hosts/index.ts';
import { colors, print } from '../../render/terminal.ts';
import type { Command } from '../command.ts';
import { currentProject } from '../current-project.ts';
import type { Diagnosis } from '../doctor/diagnosis.ts';
import { examine } from '../doctor/examine.ts';
import { count, safeJson, singleLine } from '../log/wording.ts';

function printDiagnosis({ host, scope, problem, fix, minor }: Diagnosis): void {
  const about = host ? `${hostNamed(host)?.title} (${scope}): ` : '';
  print(
    `${minor ? colors.yellow('note') : colors.red('fail')}  ${about}${singleLine(problem)}\n      ${colors.bold('Fix:')} ${singleLine(fix)}\n`,
  );
}

export default {
  summary: 'Find out why a hook is silent, and how to fix it',
  details:
    "Reads the config, the hosts' settings and PATH. It changes nothing, and runs no hook and no check.\nExits 1 if it finds a problem.",
  options: { json: { help: 'Print the problems as JSON' } },
  examples: ['turngate doctor'],
  async run({ has }) {
    const { wired, found } = await examine(currentProject());
    const problems = found.filter(({ minor }) => !minor);
    if (has('json')) {
      const shape = ({ cause, host, scope, problem, fix }: Diagnosis) => ({
        cause,
        host: host ?? null,
        scope: scope ?? null,
        problem,
        fix,
      });
      const notes = found.filter(({ minor }) => minor);
      print(safeJson({ ok: problems.length === 0, problems: problems.map(shape), notes: notes.map(shape) }, 2));
    } else {
      found.forEach(printDiagnosis);
      const titles = [...new Set(wired.map(({ host }) => host.title))].join(', ');
      if (problems.length > 0) print(`${count(problems.length, 'problem')} found.`);
      else
        print(
          `${colors.green('No problem found')} for ${titles}. To watch a hook run: turngate simulate ${wired[0]?.host.id} stop`,
        );
    }
    return problems.length > 0 ? 1 : 0;
  },
} satisfies Command;
