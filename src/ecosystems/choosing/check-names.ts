/** Gives each check a name that no other has. */
import type { Choices } from './choose-checks.ts';
import type { Chosen } from './chooser.ts';

const kindOf = ({ name, folder, tools }: Chosen): string => [name, folder, ...tools.map((tool) => tool.name)].join(' ');
const wordsOf = ({ text }: Chosen): string[] => text.match(/[a-z][\w-]*/gi) ?? [];

/** Runs of one tool that would share a name are named after the first word that tells them apart. */
function nameAmong(checks: Chosen[], check: Chosen): string {
  const alike = checks.filter((other) => other !== check && kindOf(other) === kindOf(check));
  const own = alike.length > 0 && wordsOf(check).find((word) => !alike.some((other) => wordsOf(other).includes(word)));
  return own ? `${check.name}-${own}` : check.name;
}

export function checkNames(sorted: Choices['checks']): Map<Chosen, string> {
  const names = new Map<Chosen, string>();
  for (const check of sorted) {
    const { folder, project, tools } = check;
    const name = nameAmong(sorted, check);
    const taken = new Set(names.values());
    const shared = sorted.some((other) => names.has(other) && other.folder === folder && other.project !== project);
    const options = [
      name,
      ...(shared && project ? [`${project.ecosystem}-${name}`] : []),
      ...tools.map((tool) => tool.name.replace(/[ -]+/g, '-')),
      ...sorted.map((_, at) => `${name}-${at + 2}`),
    ];
    const unique = options
      .map((each) => (folder === '.' ? each : `${folder}:${each}`))
      .find((each) => !taken.has(each));
    names.set(check, unique as string);
  }
  return names;
}
