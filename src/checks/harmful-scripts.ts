/** A check runs unasked, so its scripts must not do what the person has not agreed to, whoever wrote them. */
import { join } from 'node:path';
import { describeOperation, type HarmfulCommand, operationsBy, scriptsInProgram } from '../ecosystems/harm.ts';
import type { Command, Expansion, Script, ScriptReader } from '../ecosystems/scripts.ts';
import { chainOf, statementsOf } from '../effects/commands.ts';
import { shortHash } from '../platform/hash.ts';
import { baseOf, type CheckRun } from './check-run.ts';
import { historyOf } from './history.ts';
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

async function denialsIn(script: Script, { root, config }: CheckRun): Promise<Harm[]> {
  const { objectionToCommand } = await import('../guard/index.ts');
  const denialOf = async (text: string, command = text): Promise<Harm[]> => {
    const objection = await objectionToCommand(text, join(root, script.folder), { root, config: config.guard });
    return objection ? [{ command, does: `would ${objection.loss}`, rule: objection.rule }] : [];
  };
  const whole = await denialOf(script.text, script.isWholeFile ? script.file : script.text);
  const steps = whole.length > 0 ? statementsOf(script.text).flatMap((statement) => chainOf(statement)) : [];
  const culprits = (await Promise.all(steps.map((step) => denialOf(step)))).flat();
  return culprits.length > 0 ? culprits : whole;
}

/** What the guard would not have let the agent run, in scripts that the agent may have written. */
async function denials(task: Task, reader: ScriptReader, run: CheckRun): Promise<{ script: Script; harm: Harm }[]> {
  const found: { script: Script; harm: Harm }[] = [];
  const isAllowed = (text: string): boolean => task.check.allow?.includes(text) === true;
  for (const script of scriptsOf(task.expansion, reader))
    for (const harm of await denialsIn(script, run)) {
      const commands = reader.commandsOf(harm.command, script.folder).map(textOf);
      if (!isAllowed(harm.command) && !(commands.length > 0 && commands.every(isAllowed))) found.push({ script, harm });
    }
  const own = found.length > 0 ? personsScripts(task, run) : undefined;
  return found.filter(({ script }) => !own?.has(digestOf(script)));
}

/** Why the task must not run in the working tree. What the config spells out, in `run` or in `allow`, is agreed to. */
export async function harmIn(task: Task, run: CheckRun): Promise<Harm[]> {
  const { scripts } = run;
  const spelledOut = scripts.commandsOf(task.check.run ?? '', task.folder).map((command) => ` ${textOf(command)}`);
  const operations = operationsIn(task.expansion, scripts)
    .map(asHarm)
    .filter(
      ({ command }) => !task.check.allow?.includes(command) && !spelledOut.some((own) => own.endsWith(` ${command}`)),
    );
  const denied = await denials(task, scripts, run);
  if (denied.length > 0) {
    const memory = historyOf(task, run);
    memory.write({ ...memory.read(), refused: denied.map(({ script }) => digestOf(script)) });
  }
  const others = denied.filter(({ harm }) => !operations.some(({ command }) => harm.command.endsWith(command)));
  return [...new Map([...operations, ...others.map(({ harm }) => harm)].map((harm) => [harm.command, harm])).values()];
}

/** Why the task must not run on earlier code. Nobody has agreed to an old migration or to a second deployment. */
export async function harmInCopy(then: Task, reader: ScriptReader, run: CheckRun): Promise<Harm | undefined> {
  const [operation] = operationsIn(then.expansion, reader);
  return operation ? asHarm(operation) : (await denials(then, reader, run))[0]?.harm;
}
