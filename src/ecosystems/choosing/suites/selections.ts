/** The markers and tags by which a command chooses among its tests. */
import { type Command, valuesOfFlag } from '../../scripts.ts';

/** Whether a marker or a tag is named for tests that need more than the code. */
export const namesOutside = (name: string): boolean =>
  /(?:^|[_-])(?:e2e|end_?to_?end|live|network|online|internet|remote|external|web_?test|cloud|prod(?:uction)?|credentials?|repo_secrets|(?:requires?|needs)_(?:secrets?|api_key)|docker|browser|real_\w+)(?:[_-]|$)/i.test(
    name,
  ) && !/^(?:no|not|without|mock\w*|fake|block|disable)[_-]/.test(name);

/** The first such name that a test runner is asked for, and not asked to leave out. */
export function outsideSelection({ words }: Command): string | undefined {
  return valuesOfFlag(words, /^(?:-m|--?tags?|--group|-Dgroups)$/)
    .flatMap((value) => value.replace(/(?:\bnot\b *|[!~])(?:\([^)]*\)|[\w-]+)/g, '').match(/[\w-]+/g) ?? [])
    .find(namesOutside);
}
