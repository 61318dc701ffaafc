/** `init --update`: edits the checks of an existing config in place, so that its comments and layout stay. */
import type { LoadedConfig } from '../../config/load.ts';
import { parseConfig } from '../../config/parse.ts';
import { describeProblems } from '../../config/problem.ts';
import type { TunedCheck } from '../../ecosystems/tuning/index.ts';
import { styleOf } from '../../hosts/installers/installer.ts';
import {
  appendMember,
  nodeAt,
  removeMember,
  replaceText,
  textOf,
} from '../../hosts/installers/json-hooks/json-text.ts';
import { applyChange, bytesOf } from '../../install/file-changes.ts';
import { escapeControls, hasPerson, print } from '../../render/terminal.ts';
import { isTrusted } from '../../state/trust.ts';
import { diffOf, shortPath } from '../install/show-plan.ts';
import { type Choices, checkText, keysOf, valueText } from './config-text.ts';
import { formatOwnFiles } from './own-files.ts';
import { wantsUpdate } from './questions.ts';

type Keys = Record<string, unknown>;

function withChecks(original: string, checks: TunedCheck[], existing: Record<string, string | Keys>): string {
  const style = styleOf(original, { eol: '\n', indent: '  ' });
  let text = original;
  const set = (holder: string[], key: string, value: string): void => {
    if (!nodeAt(text, [...holder, key])) text = appendMember(text, holder, key, null, style);
    text = replaceText(text, [...holder, key], value.replaceAll('\n', style.eol));
  };
  if (checks.length > 0 && !nodeAt(text, ['checks'])) set([], 'checks', '{}');

  for (const check of checks) {
    const path = ['checks', check.name];
    const old = existing[check.name];
    const before: Keys = typeof old === 'string' ? { run: old } : { ...old };
    // A key that the person has set stays, also where it only spells out the default.
    const after: Keys = { ...before, ...(before.cwd ? { cwd: check.cwd ?? '.' } : {}), ...keysOf(check) };
    const changed = Object.keys(after).filter((key) => valueText(after[key]) !== valueText(before[key]));
    const losesInputs = Array.isArray(before.inputs) && before.inputs.length > 0 && !check.inputs?.length;
    if (losesInputs) delete after.inputs;
    if (changed.length === 0 && !losesInputs) continue;
    const node = nodeAt(text, path);
    // One that fills several lines may hold comments.
    if (node?.type === 'object' && /\n|\/\*\s/.test(textOf(text, node))) {
      for (const key of changed) set(path, key, valueText(after[key]));
      if (losesInputs) text = removeMember(text, [...path, 'inputs']);
    } else set(['checks'], check.name, checkText(check, after, style.indent.repeat(2), style.indent));
  }
  return text;
}

/** Shows the difference, and writes it on a yes. Reports whether the config is up to date then. */
export async function updateConfig(
  root: string,
  { project, personal }: LoadedConfig,
  { checks, formatters }: Pick<Choices, 'checks' | 'formatters'>,
  yes: boolean,
): Promise<boolean> {
  const { file = '', text, value } = project;
  const name = escapeControls(shortPath(file, root));
  const before = bytesOf(file);
  const updated = withChecks(text, checks, value.checks ?? {});
  if (updated === text) {
    print(`${name} is up to date.\n`);
    return true;
  }
  const { problems } = parseConfig(file, updated, personal.value);
  if (problems.length > 0) throw new Error(`The updated config would be broken:\n${describeProblems(problems)}`);

  print(`${diffOf({ file, before: Buffer.from(text), after: Buffer.from(updated), isSettings: true }, name)}\n`);
  if (!yes && !(hasPerson() && (await wantsUpdate()))) {
    print('Nothing was changed. `turngate init --update --yes` writes this.');
    return false;
  }
  const wasTrusted = isTrusted(root, project);
  applyChange({ file, before, after: Buffer.from(updated), isSettings: true });
  const todo = await formatOwnFiles(root, formatters, [file]);
  if (wasTrusted) todo.push('Run `turngate trust` to trust the new text.');
  print(`${[`Updated ${name}.`, ...todo].join(' ')}\n`);
  return true;
}
