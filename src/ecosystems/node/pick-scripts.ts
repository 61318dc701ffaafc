import type { DetectedCheck } from '../detection.ts';
import { hazardIn, onlyInspects, withoutFixing } from './hazards.ts';
import { argumentsForFullOutput, pastFirstPackage } from './in-full.ts';
import type { Role } from './roles.ts';
import type { Runner } from './runner.ts';
import type { Leaf, ScriptGraph } from './script-graph.ts';

export interface Pick extends DetectedCheck {
  role: Role['name'];
  leaves: Leaf[];
}

const commandsOf = (leaves: Leaf[]) => leaves.map(({ command }) => command);
const covers = (all: Leaf[], some: Leaf[]) =>
  some.every((leaf) => all.some(({ dir, command }) => dir === leaf.dir && command === leaf.command));

/** Chooses the command for each role among the project's scripts. */
export class ScriptPicker {
  picks: Pick[] = [];
  readonly notes: string[] = [];
  private readonly graph: ScriptGraph;
  private readonly runner: Runner;

  constructor(graph: ScriptGraph, runner: Runner) {
    this.graph = graph;
    this.runner = runner;
  }

  /** `fallback` is the command for a project that has the role's tool but no script for it. */
  pick(role: Role, fallback?: string): void {
    const { root, packages } = this.graph;
    const atRoot = role.scripts.filter((name) => Object.hasOwn(root.scripts, name));
    const safe = atRoot.find((name) => this.isSafe(role, this.runner.script(name)));
    if (safe) {
      this.takeScript(role, safe);
      return;
    }
    for (const name of atRoot) {
      const inspecting = withoutFixing(String(root.scripts[name]));
      // A formatter's script does not show that the project holds itself to it.
      if (inspecting && role.name !== 'format' && this.takeCommand(role, inspecting)) return;
    }
    const inPackages = role.scripts
      .filter((name) => packages.some(({ scripts }) => Object.hasOwn(scripts, name)))
      .map((name) => this.runner.inPackages(name))
      .find((run) => this.isSafe(role, run));
    if (inPackages) this.add(role, role.name, inPackages, this.graph.leaves(inPackages));
    else if (fallback) this.takeCommand(role, fallback);
  }

  private isSafe(role: Role, run: string): boolean {
    const commands = commandsOf(this.graph.leaves(run));
    const hazard = hazardIn(commands) ?? (commands.every((one) => /^(?:echo|exit|true)\b/.test(one)) && 'does nothing');
    // That a format script rewrites files is no news.
    if (hazard && role.name !== 'format') this.notes.push(`Passed over \`${run}\`: it ${hazard}.`);
    const onlyPrints =
      role.name === 'format' && commands.some((one) => /^prettier (?!.*(?:-c|-l)\b|.*--check|.*--list)/.test(one));
    return !hazard && !onlyPrints;
  }

  private takeCommand(role: Role, command: string): boolean {
    const leaves = this.graph.leaves(command);
    if (hazardIn(commandsOf(leaves))) return false;
    this.add(role, role.name, this.runner.program([command, ...argumentsForFullOutput(command)].join(' ')), leaves);
    return true;
  }

  private takeScript(role: Role, script: string, name: string = role.name, depth = 0): void {
    const { graph, runner } = this;
    const whole = graph.leaves(runner.script(script));
    const steps = graph.steps(script, runner.script);
    const parts = steps.flatMap((step) => graph.calledBy(step) ?? []);
    const inspects = (step: string) => commandsOf(graph.leaves(step)).every(onlyInspects);
    // In a chain, an old failure of the first step would hide every new one of the second.
    if (steps.length > 1 && parts.length === steps.length && steps.every(inspects) && depth < 3) {
      for (const part of parts) this.takeScript(role, part, part, depth + 1);
      return;
    }

    const repeated = (step: string) => role.name !== 'build' && this.isDoneElsewhere(graph.leaves(step));
    const own = steps.filter((step) => !repeated(step)).map(pastFirstPackage);
    if (own.length === 0) return;
    const isRewritten = own.join() !== steps.join() && !own.some((step) => /\$\{?npm_/.test(step));
    if (!isRewritten) {
      const args = argumentsForFullOutput(String(graph.root.scripts[script]));
      this.add(role, name, runner.script(script, ...args), whole);
      return;
    }
    const build = this.picks.find((pick) => pick.role === 'build' && covers(whole, pick.leaves));
    const run = own.map((step) => runner.program([step, ...argumentsForFullOutput(step)].join(' '))).join(' && ');
    this.add(role, name, run, graph.leaves(own.join(' && ')), build && [build.name]);
  }

  /** A step that prepares something, such as a code generator, stays even if another check has it too. */
  private isDoneElsewhere(leaves: Leaf[]): boolean {
    const isWholeCheck = this.picks.some((pick) => covers(pick.leaves, leaves) && covers(leaves, pick.leaves));
    const taken = this.picks.flatMap((pick) => (pick.role === 'build' ? [] : pick.leaves));
    return isWholeCheck || (covers(taken, leaves) && commandsOf(leaves).some(onlyInspects));
  }

  private add(role: Role, name: string, run: string, leaves: Leaf[], after?: string[]): void {
    if (this.isDoneElsewhere(leaves) || this.picks.some((pick) => pick.name === name)) return;
    // A script that cannot be taken apart replaces the checks that it runs anyway.
    if (role.name !== 'build') this.picks = this.picks.filter((pick) => !covers(leaves, pick.leaves));
    this.picks.push({ role: role.name, name, run, leaves, after });
  }
}
