import type { DetectedCheck } from '../detection.ts';
import { argumentsForFullOutput, withNoBail } from './full-output.ts';
import { hazardIn, onlyInspects, withoutFixing } from './hazards.ts';
import type { PackageCommands } from './package-commands.ts';
import type { CheckRole } from './roles.ts';
import type { LeafCommand, ScriptGraph } from './script-graph.ts';

export interface ChosenCheck extends DetectedCheck {
  role: CheckRole['name'];
  leaves: LeafCommand[];
}

const commandsOf = (leaves: LeafCommand[]) => leaves.map(({ command }) => command);
const covers = (all: LeafCommand[], some: LeafCommand[]) =>
  some.every((leaf) => all.some(({ dir, command }) => dir === leaf.dir && command === leaf.command));

/** Chooses the command for each role among the project's scripts. */
export class ScriptChooser {
  chosen: ChosenCheck[] = [];
  readonly notes: string[] = [];
  private readonly graph: ScriptGraph;
  private readonly commandFor: PackageCommands;

  constructor(graph: ScriptGraph, commandFor: PackageCommands) {
    this.graph = graph;
    this.commandFor = commandFor;
  }

  /** `fallback` is the command for a project that has the role's tool but no script for it. */
  choose(role: CheckRole, fallback?: string): void {
    const { root, packages } = this.graph;
    const atRoot = role.scripts.filter((name) => Object.hasOwn(root.scripts, name));
    const safe = atRoot.find((name) => this.isSafe(role, this.commandFor.script(name)));
    if (safe) {
      this.takeScript(role, safe);
      return;
    }
    for (const name of atRoot) {
      const inspecting = withoutFixing(String(root.scripts[name]));
      // A script that formats files does not show that the project requires them to be formatted.
      if (inspecting && role.name !== 'format' && this.takeCommand(role, inspecting)) return;
    }
    const inPackages = role.scripts
      .filter((name) => packages.some(({ scripts }) => Object.hasOwn(scripts, name)))
      .map((name) => this.commandFor.inPackages(name))
      .find((run) => this.isSafe(role, run));
    if (inPackages) this.add(role, role.name, inPackages, this.graph.leaves(inPackages));
    else if (fallback) this.takeCommand(role, fallback);
  }

  private isSafe(role: CheckRole, run: string): boolean {
    const commands = commandsOf(this.graph.leaves(run));
    const hazard = hazardIn(commands) ?? (commands.every((one) => /^(?:echo|exit|true)\b/.test(one)) && 'does nothing');
    // A format script is expected to rewrite files, so that needs no note.
    if (hazard && role.name !== 'format') this.notes.push(`Passed over \`${run}\`: it ${hazard}.`);
    const onlyPrints =
      role.name === 'format' && commands.some((one) => /^prettier (?!.*(?:-c|-l)\b|.*--check|.*--list)/.test(one));
    return !hazard && !onlyPrints;
  }

  private takeCommand(role: CheckRole, command: string): boolean {
    const leaves = this.graph.leaves(command);
    if (hazardIn(commandsOf(leaves))) return false;
    this.add(role, role.name, this.commandFor.program([command, ...argumentsForFullOutput(command)].join(' ')), leaves);
    return true;
  }

  private takeScript(role: CheckRole, script: string, name: string = role.name, depth = 0): void {
    const { graph, commandFor } = this;
    const whole = graph.leaves(commandFor.script(script));
    const steps = graph.steps(script, commandFor.script);
    const parts = steps.flatMap((step) => graph.calledBy(step) ?? []);
    const inspects = (step: string) => commandsOf(graph.leaves(step)).every(onlyInspects);
    // In a chain, an old failure of the first step would hide every new one of the second.
    if (steps.length > 1 && parts.length === steps.length && steps.every(inspects) && depth < 3) {
      for (const part of parts) this.takeScript(role, part, part, depth + 1);
      return;
    }

    const repeated = (step: string) => role.name !== 'build' && this.isDoneElsewhere(graph.leaves(step));
    const own = steps.filter((step) => !repeated(step)).map(withNoBail);
    if (own.length === 0) return;
    const isRewritten = own.join() !== steps.join() && !own.some((step) => /\$\{?npm_/.test(step));
    if (!isRewritten) {
      const args = argumentsForFullOutput(String(graph.root.scripts[script]));
      this.add(role, name, commandFor.script(script, ...args), whole);
      return;
    }
    const build = this.chosen.find((check) => check.role === 'build' && covers(whole, check.leaves));
    const run = own.map((step) => commandFor.program([step, ...argumentsForFullOutput(step)].join(' '))).join(' && ');
    this.add(role, name, run, graph.leaves(own.join(' && ')), build && [build.name]);
  }

  /** A step that prepares something, such as a code generator, stays even if another check has it too. */
  private isDoneElsewhere(leaves: LeafCommand[]): boolean {
    const isWholeCheck = this.chosen.some((check) => covers(check.leaves, leaves) && covers(leaves, check.leaves));
    const taken = this.chosen.flatMap((check) => (check.role === 'build' ? [] : check.leaves));
    return isWholeCheck || (covers(taken, leaves) && commandsOf(leaves).some(onlyInspects));
  }

  private add(role: CheckRole, name: string, run: string, leaves: LeafCommand[], after?: string[]): void {
    if (this.isDoneElsewhere(leaves) || this.chosen.some((check) => check.name === name)) return;
    // A script that cannot be taken apart replaces the checks that it runs anyway.
    if (role.name !== 'build') this.chosen = this.chosen.filter((check) => !covers(leaves, check.leaves));
    this.chosen.push({ role: role.name, name, run, leaves, after });
  }
}
