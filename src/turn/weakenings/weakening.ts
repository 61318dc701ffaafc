/** `test` is a test's name. `how` says in what way a definition became looser, where it did. */
export type Found = { path: string } & (
  | { kind: 'suppression'; mark: string }
  | { kind: 'skipped-test' | 'focused-test'; mark: string; test?: string }
  | { kind: 'deleted-test' | 'emptied-test' | 'removed-assertion' | 'weakened-assertion'; test: string }
  | { kind: 'deleted-test-file' }
  /** `key` is the part of a manifest that changed, where that is known. */
  | { kind: 'changed-settings'; key?: string; how?: string }
  | { kind: 'changed-script'; script: string; how?: string }
  /** A file that a check's command runs. */
  | { kind: 'changed-program' }
);

/** The id holds no position, so it stays the same when lines move. */
export type Weakening = Found & { id: string };

/** Drops repeats, and puts the first of each kind in each file in front, since only the start of a long list is shown. */
export function withIds(found: Found[]): Weakening[] {
  const idOf = ({ kind, path, ...rest }: Found): string =>
    [kind, path, ...Object.values(rest).filter(Boolean)].join(':');
  const unique = new Map(found.map((each) => [idOf(each), each]));
  const seen = new Set<string>();
  const [first, later]: [Weakening[], Weakening[]] = [[], []];
  for (const [id, each] of unique) {
    const group = `${each.kind}:${each.path}`;
    (seen.has(group) ? later : first).push({ ...each, id });
    seen.add(group);
  }
  return [...first, ...later];
}

const maxNameChars = 80;
const quoted = (name: string): string => `"${name.length > maxNameChars ? `${name.slice(0, maxNameChars)}…` : name}"`;

/** Worded to follow "The agent" or "This turn". */
export function describeWeakening(weakening: Found): string {
  const { path } = weakening;
  const test = 'test' in weakening && weakening.test ? ` (${quoted(weakening.test)})` : '';
  const how = 'how' in weakening && weakening.how ? `: ${weakening.how}` : '';
  switch (weakening.kind) {
    case 'suppression':
      return `added \`${weakening.mark}\` to ${path}`;
    case 'skipped-test':
      return `skipped tests with \`${weakening.mark}\` in ${path}${test}`;
    case 'focused-test':
      return `left other tests out with \`${weakening.mark}\` in ${path}${test}`;
    case 'deleted-test':
      return `deleted a test in ${path}${test}`;
    case 'emptied-test':
      return `left a test with nothing to check in ${path}${test}`;
    case 'removed-assertion':
      return `took an assertion out of a test in ${path}${test}`;
    case 'weakened-assertion':
      return `made an assertion easier to meet in ${path}${test}`;
    case 'deleted-test-file':
      return `deleted the test file ${path}`;
    case 'changed-settings':
      return `changed a check's settings${weakening.key ? ` ("${weakening.key}")` : ''} in ${path}${how}`;
    case 'changed-script':
      return `changed the script "${weakening.script}" in ${path}${how}`;
    case 'changed-program':
      return `changed ${path}, which a check runs`;
  }
}
