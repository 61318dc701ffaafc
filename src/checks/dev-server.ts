/** Some builds rewrite the folder from which a running dev server serves. Those run in a copy of the working tree. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { collect } from '../ecosystems/registry.ts';
import { ScratchCopy } from './baseline/scratch-copy.ts';
import type { CheckRun } from './check-run.ts';
import { execute } from './execute.ts';
import type { Plan, Task } from './plan.ts';
import type { Result } from './report.ts';

/** The mark outlasts the server. That is on the safe side, and also finds a server that runs in a container. */
function disturbsDevServer({ expansion }: Task, root: string): boolean {
  return collect(({ tools }) => tools?.sharedWithDevServer).some(({ command, mark }) =>
    expansion.commands.some(({ words, folder }) => {
      const places = ['.', ...words.slice(2).filter((word) => !word.startsWith('-'))];
      return command.test(words.join(' ')) && places.some((place) => existsSync(join(root, folder, place, mark)));
    }),
  );
}

export class DevServerShield {
  private readonly run: CheckRun;
  private readonly plan: Plan;
  private readonly answers = new Map<Task, boolean>();
  private copy?: ScratchCopy;

  constructor(run: CheckRun, plan: Plan) {
    this.run = run;
    this.plan = plan;
  }

  /** A task that uses such a build's output has to follow it into the copy. */
  isNeededFor(task: Task): boolean {
    const disturbs = (each: Task): boolean =>
      this.answers.get(each) ?? (this.answers.set(each, disturbsDevServer(each, this.run.root)).get(each) as boolean);
    return disturbs(task) || this.plan.buildsFor(task).some(disturbs);
  }

  /** Gives nothing if the copy cannot be made, as outside a git repository. */
  async execute(task: Task): Promise<Result | undefined> {
    const { run, plan } = this;
    const { trees, now } = run;
    if (!trees || !now) return undefined;
    // With a start that lies in the future, no ignored file is left out for being newer.
    this.copy ??= new ScratchCopy({ run, plan, trees, now, base: { ...now, time: Number.POSITIVE_INFINITY } });
    const { copy } = this;
    const layout = await copy.ready().catch((error: Error) => run.trace(`no copy for ${task.label}: ${error.message}`));
    if (!layout) return undefined;
    const { env } = copy.fence([], task.toolchain.env);
    const result = await execute(task, { root: layout.root, env, tree: now.tree }, run);
    const here = (text: string): string => copy.asInWorkingTree(text);
    return { ...result, output: here(result.output), unexplained: result.unexplained.map(here) };
  }

  dispose(): void {
    this.copy?.dispose();
  }
}
