/** Drake and Velociraptor held a project's tasks before Deno had its own. */

import { readYaml } from '../choosing/automation/yaml-files.ts';
import type { Catalog } from '../choosing/catalog.ts';
import { tableAt, textsIn } from '../tables.ts';

/** A task of Drake that only runs one constant command: `task("lint", [], async function () { await sh("…"); })`. */
const drakeTask = /\btask\("([\w-]+)", \[\],[^{]*\{\s*await sh\(\s*["`]([^"`$]+)["`],?\s*\);?\s*\}/g;

export const linesOfRunner: Catalog['linesBehind'] = ({ words }, files) => {
  const [, runner, task = ''] = /^(drake|vr|deno run .*Drakefile\.ts)(?: run)? ([\w:-]+)$/.exec(words.join(' ')) ?? [];
  if (!runner) return [];
  const commands =
    runner === 'vr'
      ? textsIn(tableAt(readYaml(files, 'scripts.yml', 'scripts.yaml', 'velociraptor.yml'), 'scripts')[task])
      : [...files.read('Drakefile.ts').matchAll(drakeTask)].flatMap(([, name, text = '']) =>
          name === task ? text : [],
        );
  return commands.map((text) => ({ text, folder: '.' }));
};
