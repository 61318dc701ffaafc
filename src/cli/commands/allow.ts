import { escapeControls, print } from '../../render/terminal.ts';
import { allowanceMinutes, grantAllowance } from '../../state/allowances.ts';
import { stores } from '../../state/layout.ts';
import { openStore } from '../../state/store.ts';
import { type Command, UsageError } from '../command.ts';
import { currentProject } from '../current-project.ts';
import { cannotStore, confirm, recordControl, requirePerson } from '../trust/controls.ts';

export default {
  summary: 'Let one denied tool call through, once',
  words: '<id>',
  details: `For a call that the guard would ask about, on a host that cannot ask. The denial names the id.\nThe agent then has ${allowanceMinutes} minutes to repeat exactly that call. Needs a person at a terminal.`,
  examples: ['turngate allow 0k3f9x2a7q'],
  async run({ words }) {
    const [id = ''] = words;
    if (words.length !== 1 || !/^[a-z0-9]+$/.test(id))
      throw new UsageError('allow takes one id, as the denial names it: turngate allow 0k3f9x2a7q');
    requirePerson(`allow ${id}`);
    const store = openStore(stores.askedCalls, {}, id);
    const asked = store.read();
    if (!asked)
      throw new UsageError(
        `No call is waiting under the id ${id}. Only a denial that names \`turngate allow\` can be lifted, and only once. Let the agent try again for a new id, or run the command yourself.`,
      );
    print(escapeControls(`In ${asked.root}:\n\n${asked.call.replace(/^/gm, '  ')}\n\n${asked.objection}`));
    if (!(await confirm('Let this call through, once?'))) {
      print('Nothing has changed.');
      return 1;
    }
    if (!grantAllowance(asked.digest)) throw cannotStore('Your answer');
    store.remove();
    await recordControl('allow', { root: asked.root, config: currentProject().config });
    print(`Tell the agent to repeat the call within ${allowanceMinutes} minutes.`);
    return 0;
  },
} satisfies Command;
