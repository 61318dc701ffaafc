import { isTrustedText, textToTrust } from '../../config/legacy-encodings.ts';
import { readSource } from '../../config/read-source.ts';
import { columns, print } from '../../render/terminal.ts';
import { grantTrust, trustRecord, trustRecords } from '../../state/trust.ts';
import type { Command } from '../command.ts';
import { validProject } from '../current-project.ts';
import { dayOf } from '../log/time.ts';
import { singleLine } from '../log/wording.ts';
import { cannotStore, confirm, recordControl, requirePerson } from '../trust/controls.ts';
import { review } from '../trust/review.ts';

function listTrusted(): number {
  const rows = trustRecords().map(({ root, config, time }) => [
    singleLine(root),
    `since ${dayOf(new Date(time))}`,
    isTrustedText(config, readSource(root)) ? '' : 'not in force: the config has changed or is gone',
  ]);
  print(rows.length > 0 ? columns(rows) : 'No folder is trusted.');
  return 0;
}

export default {
  summary: "Review this project's commands and let your user-level hooks run them",
  details:
    'Hooks installed with --user fire in every folder, and run nothing in one until you trust it.\nA change to the config ends the trust. Needs a person at a terminal.',
  options: { list: { help: 'Only list the trusted folders' } },
  examples: ['turngate trust', 'turngate trust --list'],
  async run(invocation) {
    if (invocation.has('list')) return listTrusted();
    requirePerson('trust');
    // What is pinned is the text that was shown, whatever happens to the file while the person reads.
    const project = validProject();
    const { root, project: source } = project;
    const text = textToTrust(source);
    const before = trustRecord(root)?.config;
    if (isTrustedText(before, source)) {
      print(`${singleLine(root)} is already trusted as it is. \`turngate untrust\` ends that.`);
      return 0;
    }
    print(`${review({ ...project, project: { ...source, text } }, before)}\n`);
    if (!(await confirm(`Trust ${singleLine(root)}?`))) {
      print('Not trusted.');
      return 1;
    }
    if (!grantTrust(root, text)) throw cannotStore('The trust');
    await recordControl('trust', project);
    print(
      `Trusted until ${source.file ? 'the config changes' : 'a config is added'}. \`turngate untrust\` ends it sooner.`,
    );
    return 0;
  },
} satisfies Command;
