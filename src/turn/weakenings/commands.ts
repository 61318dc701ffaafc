/** Compares two versions of a script or a check's command, and says in what ways the second lets more pass. */
import type { Diff } from './diff.ts';
import { loosenings, type Settings } from './loosenings.ts';

/** A name that says that a script judges the code. */
export const checkName =
  /(?:^|[^a-z])(?:tests?|lint|check|types|typecheck|verify|validate|cov(?:erage)?|vet|ci|e2e)(?![a-z])/i;

const helper =
  /^[-@]*(?:echo|printf|true|:|exit|cd|rm|mkdir|cp|mv|set|export|grep|kill|which|command|git|docker|if|fi|then|else|do|done|test -|\[+)(?:\s|$|(?<=-))/;
const installs = /\b(?:install|add|get)\b/;

const linesOf = (script: string): string[] =>
  script
    .replace(/\\\r?\n/g, ' ')
    .split('\n')
    .map((line) => line.replace(/(?:^|\s)#.*/, '').trim())
    .filter(Boolean);

const stepsOf = (script: string): string[] =>
  linesOf(script)
    .flatMap((line) => line.split(/&&|\|\||[;|]/))
    .map((step) => step.trim().replace(/^[@(]+|\)$/g, ''))
    .filter((step) => step && !helper.test(step));

function flagsIn(steps: string[]): Settings {
  const flags: Settings = new Map();
  const flag = /(?<=^|\s)(-[DA](?=[a-z])|--?[\w.-]+)(?:(?:=|\s+|(?<=\s-[DA]))("[^"]*"|'[^']*'|-\d+|[^\s-]\S*))?/g;
  for (const [, name = '', value] of steps.flatMap((step) => [...step.matchAll(flag)]))
    flags.set(name, [...(flags.get(name) ?? []), value?.replace(/^["']|["']$/g, '') ?? 'true']);
  return flags;
}

/** A word after a switch is the command's next argument, and not the switch's value. */
const asSwitches = (flags: Settings, isSwitch: (name: string) => boolean): Settings =>
  new Map(
    [...flags].map(([name, values]) => [name, isSwitch(name) ? [values.includes('false') ? 'false' : 'true'] : values]),
  );

/** The pieces of shell, and Make's leading dash, that hide the exit code of a step. */
function hiddenFailures(script: string, judges: (step: string) => boolean): string[] {
  const lines = linesOf(script);
  return lines.flatMap((line, at) => {
    const next = lines.slice(at + 1);
    if (/^set \+e$/.test(line)) return /\$\?/.test(next.join()) ? [] : line;
    if (
      /^exit 0\b/.test(line) &&
      !/^(?:fi|else|elif|esac|;;|done|\})/.test(next[0] ?? '') &&
      stepsOf(next.join('\n')).some(judges)
    )
      return 'exit 0';
    if (/^@?-(?!-)/.test(line)) return stepsOf(line.replace(/^@?-/, '')).some(judges) ? '-' : [];
    const hiding =
      /\|\|\s*(?:true\b|:(?!\S)|exit 0|echo\b(?!.*\b(?:exit|false)\b))|;\s*(?:true|exit 0)\s*$|\|\s*(?:cat|tee|head|tail)\b/.exec(
        line,
      );
    if (!hiding || (/^\|[^|]/.test(hiding[0]) && script.includes('pipefail'))) return [];
    return stepsOf(line.slice(0, hiding.index)).slice(-1).some(judges) ? hiding[0].trim() : [];
  });
}

/** With `isCheck`, every step of the old command is known to judge. Otherwise its name has to say so. */
export function loosenedCommand(before: string, after: string, diff: Diff, isCheck = false): string[] {
  const [old, now] = [stepsOf(before), stepsOf(after)];
  const toolsIn = (step: string): string[] => diff.signsOf('checkers').flatMap((pattern) => step.match(pattern) ?? []);
  const namesCheck = (step: string): boolean =>
    !installs.test(step) && (toolsIn(step).length > 0 || checkName.test(step.split(' ').slice(0, 3).join(' ')));
  const judges = (step: string): boolean => namesCheck(step) || (isCheck && old.length === 1);

  const hadHidden = hiddenFailures(before, judges);
  const hidden = hiddenFailures(after, judges)
    .filter((mark) => !hadHidden.includes(mark) || !hadHidden.splice(hadHidden.indexOf(mark), 1))
    .map((mark) => (mark === '-' ? 'hid its failure with a leading `-`' : `added \`${mark}\``));
  if (hidden.length > 0) return hidden;
  const stopsAtError = (script: string): boolean => /^(?:\s*set|#!\S+) .*(?:-[a-z]*e|errexit)/m.test(script);
  if (stopsAtError(before) && !stopsAtError(after) && now.filter(judges).length > 1) return ['removed `set -e`'];

  // A step that another replaced, or that moved to another script, still runs.
  const addedElsewhere = diff.files.flatMap((file) => file.lines('added')).join('\n');
  const dropped = now.every((step) => old.includes(step))
    ? old.filter(
        (step) => judges(step) && !now.includes(step) && !addedElsewhere.replace(/(?:#|echo ).*/g, '').includes(step),
      )
    : [];
  if (dropped.length > 0) return dropped.map((step) => `it no longer runs \`${step}\``);

  const tools = (steps: string[]): string[] => steps.flatMap(toolsIn);
  const otherTool = tools(old).some((tool) => !tools(now).includes(tool));
  const mayHaveMoved = (flag: string): boolean => otherTool || (!after.includes(flag) && addedElsewhere.includes(flag));
  return diff.signs.flatMap(({ flags: rules, checkers }) => {
    if (!rules) return [];
    // A step with no known tool may hand its flags on to any.
    const isOwn = (step: string): boolean =>
      toolsIn(step).length === 0 ? judges(step) : checkers !== undefined && step.search(checkers) >= 0;
    const isSwitch = (name: string): boolean => [rules.strict, rules.lax].some((pattern) => pattern?.test(name));
    const [from, to] = [old, now].map((steps) => asSwitches(flagsIn(steps.filter(isOwn)), isSwitch)) as [
      Settings,
      Settings,
    ];
    if ((!old.some(isOwn) && before.trim() !== '') || now.filter(isOwn).length > Math.max(1, old.filter(isOwn).length))
      return [];
    for (const flag of from.keys()) if (!to.has(flag) && mayHaveMoved(flag)) from.delete(flag);
    return loosenings(from, to, rules, diff);
  });
}
