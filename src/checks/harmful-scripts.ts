/** A check runs unasked, so its scripts must not do what the person has not agreed to, whoever wrote them. */
import { join } from 'node:path';
import { describeOperation, type HarmfulCommand, operationsBy, scriptsInProgram } from '../ecosystems/harm.ts';
import type { Command, Expansion, Script, ScriptReader } from '../ecosystems/scripts.ts';
import { chainOf, statementsOf } from '../effects/commands.ts';
import { shortHash } from '../platform/hash.ts';
import { baseOf, type CheckRun } from './check-run.ts';
import { historyOf } from './history.ts';
import type { LostFile } from './lost-files.ts';
import type { Task } from './plan.ts';
import type { Harm } from './report.ts';

const textOf = ({ path, words }: Command): string => [path, ...words.slice(1)].join(' ');
const digestOf = ({ folder, text }: Script): string => shortHash(`${folder}\0${text}`);

const scriptsOf = ({ scripts, commands }: Expansion, reader: ScriptReader): Script[] => [
  ...scripts,
  ...commands.flatMap((command) => scriptsInProgram(command, reader)),
];

/** A command that names a test's own database or a local emulator may run. */
const operationsIn = ({ commands }: Expansion, reader: ScriptReader): HarmfulCommand[] =>
  commands.flatMap((command) => operationsBy(command, reader)).filter(({ operation }) => !operation.disposable);

const asHarm = ({ command, operation }: HarmfulCommand): Harm => ({
  command: textOf(command),
  does: describeOperation(operation),
});

/**
 * The scripts that are the person's own: the same in the last commit and at the start of the turn, and not refused
 * since they were written. The guard's rules are for the agent, and do not hold for these.
 */
function personsScripts(task: Task, run: CheckRun): Set<string> {
  const { trees, scripts } = run;
  const base = baseOf(run, task.check.name);
  if (!trees) return new Set();
  const digestsIn = (tree: string): string[] => {
    const reader = scripts.reading((path) => trees.read(tree, path));
    return scriptsOf(reader.expand(task.command, task.folder), reader).map(digestOf);
  };
  const committed = digestsIn(trees.ask('rev-list', '--max-count=1', '--ignore-missing', 'HEAD'));
  const atStart = base ? digestsIn(base.tree) : committed;
  const refused = historyOf(task, run).read()?.refused ?? [];
  return new Set(committed.filter((digest) => atStart.includes(digest) && !refused.includes(digest)));
}

const stepsOf = ({ text }: Script): string[] => statementsOf(text).flatMap((statement) => chainOf(statement));
const nameOf = ({ isWholeFile, file, text }: Script): string => (isWholeFile ? file : text);

/** Whether `text`, or else each command in it, is among those agreed to. */
function isAgreed(text: string, { folder }: Script, reader: ScriptReader, agreed: readonly string[] = []): boolean {
  const commands = reader.commandsOf(text, folder).map(textOf);
  return agreed.includes(text) || (commands.length > 0 && commands.every((command) => agreed.includes(command)));
}

async function denialsIn(script: Script, { root, config }: CheckRun): Promise<Harm[]> {
  const { objectionToCommand } = await import('../guard/index.ts');
  const denialOf = async (text: string, command = text): Promise<Harm[]> => {
    const objection = await objectionToCommand(text, join(root, script.folder), { root, config: config.guard });
    return objection ? [{ command, does: `would ${objection.loss}`, rule: objection.rule }] : [];
  };
  const whole = await denialOf(script.text, nameOf(script));
  const steps = whole.length > 0 ? stepsOf(script) : [];
  const culprits = (await Promise.all(steps.map((step) => denialOf(step)))).flat();
  return culprits.length > 0 ? culprits : whole;
}

/** What the guard would not have let the agent run, in scripts that the agent may have written. */
async function denials(task: Task, reader: ScriptReader, run: CheckRun): Promise<{ script: Script; harm: Harm }[]> {
  const found: { script: Script; harm: Harm }[] = [];
  for (const script of scriptsOf(task.expansion, reader))
    for (const harm of await denialsIn(script, run))
      if (!isAgreed(harm.command, script, reader, task.check.allow)) found.push({ script, harm });
  const own = found.length > 0 ? personsScripts(task, run) : undefined;
  return found.filter(({ script }) => !own?.has(digestOf(script)));
}

const forcesMake = /\bmake\b.* (?:-[a-z]*B|--always-make)/;

const asScript = ({ command, folder }: Task): Script => ({ text: command, folder, file: '' });

/** The steps of a task's scripts that would take local files. A loss that no step shows by itself goes under the name of its script. */
async function losses(
  task: Task,
  scripts: Script[],
  reader: ScriptReader,
  { root }: CheckRun,
): Promise<{ script: Script; harm: Harm; file: LostFile }[]> {
  if (scripts.length === 0) return [];
  // A plain import would pack the guard's files with the check engine, all of which a tool call would then load.
  const files = new (await import('./lost-files.ts')).LostFiles(root, reader);
  const isForced = [asScript(task), ...scripts].some(({ text }) => forcesMake.test(text));
  const found = [];
  for (const script of scripts) {
    const lost = await files.in(script);
    if (lost.length === 0 || (!isForced && files.isUpToDate(script))) continue;
    const steps = await Promise.all(stepsOf(script).map(async (text) => ({ text, own: await files.in(script, text) })));
    for (const file of lost) {
      const culprits = steps.filter(({ own }) => own.some(({ name }) => name === file.name)).map(({ text }) => text);
      const does = `replaces or removes ${file.name}, of which git has no copy`;
      for (const command of culprits.length > 0 ? culprits : [nameOf(script)])
        found.push({ script, file, harm: { command, does } });
    }
  }
  return found;
}

/** Why the task must not run in the working tree. What the config spells out, in `run` or in `allow`, is agreed to. */
export async function harmIn(task: Task, run: CheckRun): Promise<Harm[]> {
  const { scripts } = run;
  const spelledOut = scripts.commandsOf(task.check.run ?? '', task.folder).map((command) => ` ${textOf(command)}`);
  const operations = operationsIn(task.expansion, scripts)
    .map(asHarm)
    .filter(
      ({ command }) => !task.check.allow?.includes(command) && !spelledOut.some((text) => text.endsWith(` ${command}`)),
    );
  const own = { text: task.check.run ?? '', folder: task.folder, file: '' };
  const agreed = [own.text, ...stepsOf(own), ...(task.check.allow ?? [])];
  // The later steps of a chain have been taken out of their script.
  const inScripts = [...(task.continues ? [asScript(task)] : []), ...scriptsOf(task.expansion, scripts)];
  const lost = (await losses(task, inScripts, scripts, run))
    // A check that is only kept from a database file has links to some of the originals.
    .filter(({ file }) => file.isOutside || !task.check.isolated || task.check.keptFrom)
    .filter(({ script, harm }) => !isAgreed(harm.command, script, scripts, agreed))
    .map(({ harm }) => harm);
  const denied = await denials(task, scripts, run);
  if (denied.length > 0) {
    const memory = historyOf(task, run);
    memory.write({ ...memory.read(), refused: denied.map(({ script }) => digestOf(script)) });
  }
  const others = denied.filter(({ harm }) => !operations.some(({ command }) => harm.command.endsWith(command)));
  const all = [...operations, ...lost, ...others.map(({ harm }) => harm)];
  return all.filter((harm) => all.find(({ command }) => command === harm.command) === harm);
}

/** Why the task must not run on earlier code. Nobody has agreed to an old migration or to a second deployment. */
export async function harmInCopy(then: Task, reader: ScriptReader, run: CheckRun): Promise<Harm | undefined> {
  const [operation] = operationsIn(then.expansion, reader);
  if (operation) return asHarm(operation);
  const scripts = [asScript(then), ...scriptsOf(then.expansion, reader)];
  const outside = (await losses(then, scripts, reader, run)).find(({ file }) => file.isOutside);
  return (outside ?? (await denials(then, reader, run))[0])?.harm;
}
