/** The lines of one task, separated from those of the tasks that ran at the same time. */
export interface TaskOutput {
  lines: string[];
  workspace?: string;
  /** The runner said that this task failed. */
  failed: boolean;
}

/** Lines that only a runner prints. They show which prefixes are in use, since `a:b: ` alone could be anything. */
const ANNOUNCEMENTS = [
  /^(?<prefix>(?<workspace>[^\s:]+):\S+): cache (?:miss|hit|bypass)/, // Turborepo
  /^(?<prefix>(?<workspace>\S+) [^\s$]+)\$ /, // pnpm
  /^(?<prefix>(?<workspace>\S+) \S+): (?:Exited with code|Signaled with code|Done in|Failed$|Done$)/, // Bun, pnpm
  /^(?<prefix>\[(?<workspace>[^\s\]]+)\]): Process (?:started|exited)/, // Yarn 2 and later
  /^(?<prefix>\[[^\]]{1,40}\]) .* exited with code \w+$/, // concurrently
];
const PREFIXES = [/^(\S+):(?: |$)/, /^(\S+ \S+):(?: |$)/, /^(\S+ [^\s$]+)(?=\$ )/, /^(\[[^\]]{1,40}\])(?: |$)/];
const TURBO_FAILURE = /^([^\s#]+)#(\S+): +(?:ERROR|WARNING)\b/;
const YARN_FAILURE = /^The command failed in workspace (@?[^\s@]+)@\S+ with exit code \d{1,2}$/;
const NX_HEADING = /^(?:::group::\S+ +)?> nx run (?<task>(?<workspace>[^\s:]+):\S+)/;
const DEEPEST_NESTING = 3;

/** Nx prints each task in one piece under a heading, and lists those that failed at its end. */
function splitAtNxHeadings(whole: TaskOutput): TaskOutput[] {
  const runner: TaskOutput = { ...whole, lines: [], failed: false };
  const tasks = new Map<string, TaskOutput>();
  let current = runner;
  let listsFailures = false;
  for (const [index, line] of whole.lines.entries()) {
    // Under a script's banner, the same words are its command.
    const heading = whole.lines[index - 1]?.startsWith('> ') ? undefined : NX_HEADING.exec(line)?.groups;
    if (heading?.task) {
      current = tasks.get(heading.task) ?? { lines: [], workspace: heading.workspace, failed: false };
      tasks.set(heading.task, current);
      listsFailures = false;
      continue;
    }
    if (/^ NX +(?:Running|Ran|Successfully ran) /.test(line)) current = runner;
    listsFailures ||= current === runner && line === 'Failed tasks:';
    const failed = listsFailures && line.startsWith('- ') && tasks.get(line.slice(2));
    if (failed) failed.failed = true;
    else current.lines.push(line);
  }
  return tasks.size > 0 ? [...tasks.values(), runner] : [whole];
}

export const splitTasks = (whole: TaskOutput): TaskOutput[] =>
  splitAtNxHeadings(whole).flatMap((part) => splitByPrefixes(part, 0));

function splitByPrefixes(whole: TaskOutput, depth: number): TaskOutput[] {
  const tasks = new Map<string, TaskOutput>();
  for (const line of whole.lines) {
    for (const pattern of ANNOUNCEMENTS) {
      const { prefix, workspace = whole.workspace } = pattern.exec(line)?.groups ?? {};
      if (prefix && !tasks.has(prefix)) tasks.set(prefix, { lines: [], workspace, failed: false });
    }
  }
  // With a single -v, Yarn names a prefix only in its closing lines.
  const named = new Set(whole.lines.flatMap((line) => /^\[([^\s\]]+)\]:/.exec(line)?.[1] ?? []));
  for (const line of whole.lines) {
    const workspace = YARN_FAILURE.exec(line)?.[1] ?? '';
    if (named.has(workspace)) tasks.set(`[${workspace}]`, { lines: [], workspace, failed: true });
  }
  if (tasks.size === 0 || depth === DEEPEST_NESTING) return [whole];

  // The runner's own lines only sum up its tasks, whose failure is judged task by task.
  const runner: TaskOutput = { lines: [], workspace: whole.workspace, failed: false };
  for (const line of whole.lines) {
    const match = PREFIXES.map((pattern) => pattern.exec(line)).find((found) => found && tasks.has(found[1] ?? ''));
    const task = tasks.get(match?.[1] ?? '');
    if (match && task) task.lines.push(line.slice(match[0].length));
    else if (!named.has(YARN_FAILURE.exec(line)?.[1] ?? '')) runner.lines.push(line);

    const [, name, script] = TURBO_FAILURE.exec(line) ?? [];
    const failed = name && tasks.get(`${name}:${script}`);
    if (failed) failed.failed = true;
  }
  return [...[...tasks.values()].flatMap((task) => splitByPrefixes(task, depth + 1)), runner];
}
