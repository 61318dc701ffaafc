/** Puts the context pack together: masked, within its budget, and honest about what it lacks. */
import { cleanOutput } from '../../diagnostics/clean.ts';
import { findToolchain } from '../../ecosystems/toolchain.ts';
import { runCommand } from '../../exec/run.ts';
import { describeAdvice } from '../../platform/wording.ts';
import type { EventKind } from '../../protocol/event.ts';
import { withinHostLimit } from '../../protocol/host-limit.ts';
import type { JobContext } from '../../protocol/job.ts';
import { maskSecrets, secretValues } from '../../secrets/index.ts';
import { branchLine, checksLine } from './branch-and-checks.ts';
import { firstHeading } from './first-heading.ts';
import { type Fitted, fit, type PackPart } from './fit.ts';
import { type PartText, readProjectFile } from './project-file.ts';

export interface Pack extends Fitted {
  budget: number;
  /** For the person: each part that was left out, and why. */
  problems: string[];
}

/** Room in the host's limit for what other jobs say in the same answer, such as an edit's findings. */
const sharedChars = 4500;

function hostLimitAt(at: EventKind, { abilities, config }: JobContext): number {
  const others = at === 'session-start' ? 0 : sharedChars + (at === 'prompt' ? (config.prompt.first?.length ?? 0) : 0);
  return Math.max(200, abilities.maxContext - others);
}

async function outputOf(
  command: string,
  seconds: number,
  { root, config, environment, deadline }: JobContext,
): Promise<PartText> {
  const { env, unusable, problem } = findToolchain(root, environment, config.node);
  if (unusable && problem) return { fault: describeAdvice(problem).replace(/\.$/, '') };
  const timeoutMs = Math.min(seconds * 1000, deadline - Date.now() - 1000);
  const { timedOut, exitCode, output } = await runCommand({ command, cwd: root, env, timeoutMs });
  if (timedOut) return { fault: `it took more than ${Math.max(0, Math.round(timeoutMs / 100) / 10)} s` };
  if (exitCode === 0) return { text: cleanOutput(output.text) };
  return { fault: exitCode === 127 ? 'its command was not found' : `it ended with exit code ${exitCode}` };
}

export async function buildPack(
  context: JobContext,
  at: EventKind,
  mayRead: (path: string) => Promise<boolean>,
): Promise<Pack> {
  const { root, config, trusted } = context;
  const settings = config.context;
  if (!settings) return { text: '', cut: [], budget: 0, problems: [] };
  const hostLimit = hostLimitAt(at, context);
  const budget = Math.min(settings.maxChars, hostLimit);
  const known = secretValues(context.environment.variables);
  const parts: PackPart[] = [];
  const faults: [name: string, fault: string][] = [];
  const add = (name: string, heading: string, body: string): void => {
    if (body.trim()) parts.push({ name, text: maskSecrets(heading + body.trimEnd(), known) });
  };
  const textOf = (name: string, part: PartText): string | undefined =>
    'text' in part ? part.text : void faults.push([name, part.fault]);

  add('context.text', '', settings.text ?? '');
  const [opening] = parts;
  if (trusted) {
    const output = settings.run === undefined ? undefined : outputOf(settings.run, settings.timeout, context);
    add('the branch and checks', '', `${branchLine(root)}\n${checksLine(config.checks)}`.trim());
    const pointers: string[] = [];
    for (const name of new Set(settings.pointers)) {
      const text = textOf(name, await readProjectFile(root, name, 0, mayRead));
      const heading = text && firstHeading(maskSecrets(text, known));
      if (text !== undefined) pointers.push(heading ? `- ${name}: ${heading}` : `- ${name}`);
    }
    add('the pointers', 'Read these when you need them:\n', pointers.join('\n'));
    for (const name of new Set(settings.files))
      add(name, `--- ${name} ---\n`, textOf(name, await readProjectFile(root, name, budget, mayRead)) ?? '');
    if (output) add('the output of context.run', '--- context.run ---\n', textOf('context.run', await output) ?? '');
  }
  add('the list of what was left out', '', faults.map(([name, fault]) => `[Left out ${name}: ${fault}.]`).join('\n'));
  // What the person wrote for this very purpose may take half of the budget before it is cut.
  if (opening) opening.weight = parts.length;
  const problems = faults.map(([name, fault]) => `The context went without ${name}: ${fault}.`);
  return {
    ...withinHostLimit((maxChars) => fit(parts, maxChars), budget, hostLimit, context.abilities),
    budget,
    problems,
  };
}
