import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { findRoot } from '../../config/locate.ts';
import { openProject } from '../../hook/open-project.ts';
import { print } from '../../render/terminal.ts';
import { stores } from '../../state/layout.ts';
import { sayOnce } from '../../state/once.ts';
import { revokeTrust, trustRecord } from '../../state/trust.ts';
import { type Command, UsageError } from '../command.ts';
import { singleLine } from '../log/wording.ts';
import { recordControl } from '../trust/controls.ts';

/** A folder that is gone can still be named, so that another clone in its place is not trusted. */
function rootOf(folder: string): string {
  const path = existsSync(folder) ? realpathSync.native(folder) : resolve(folder);
  if (trustRecord(path)) return path;
  if (existsSync(path)) return findRoot(path).root;
  throw new UsageError(`${path} does not exist and is not trusted. \`turngate trust --list\` shows what is.`);
}

export default {
  summary: "Stop your user-level hooks from running this project's commands",
  words: '[<folder>]',
  examples: ['turngate untrust', 'turngate untrust ~/code/old-clone'],
  async run({ words }) {
    if (words.length > 1) throw new UsageError('untrust takes one folder.');
    const root = rootOf(words[0] ?? '.');
    if (!trustRecord(root)) {
      print(`${singleLine(root)} was not trusted.`);
      return 0;
    }
    const project = await openProject(root, 'user');
    revokeTrust(root);
    // The person knows, and needs no note at the next stop.
    await sayOnce(stores.distrustNotes, { root }, [project.project.text]);
    await recordControl('untrust', project);
    print(`${singleLine(root)} is no longer trusted. Hooks that are installed in the project itself still run.`);
    return 0;
  },
} satisfies Command;
