/** How a cmdlet is described, and how its arguments find their parameters. */
import type { Call } from '../../call.ts';
import { known, type Value } from '../../value.ts';
import type { Argument, Item, PowerShellState } from './state.ts';

export interface Invocation {
  given: Bound;
  /** What the pipeline brings. Undefined for its first command. */
  input: Item[] | undefined;
  call: Call;
  shell: PowerShellState;
}

export interface Cmdlet {
  /**
   * Three lists with `|` between them: the parameters that may be given by position, the others that take a value, and
   * the switches. A parameter's other names follow a slash.
   */
  parameters: string;
  /** Records the effects, and returns the output. */
  run(invocation: Invocation): Item[];
}

/** Each key is a cmdlet's name and then its aliases, in lower case. */
export type Cmdlets = Record<string, Cmdlet>;

const commonValued =
  'ErrorAction/ea WarningAction/wa InformationAction/infa ProgressAction ErrorVariable/ev WarningVariable/wv OutVariable/ov PipelineVariable/pv Credential Encoding';
const commonSwitches = 'WhatIf/wi Confirm/cf Verbose/vb Debug/db PassThru';

const namesIn = (list: string): string[][] => list.match(/\S+/g)?.map((entry) => entry.split('/')) ?? [];

export class Bound {
  /** Whether the cmdlet has every parameter that was named. */
  fits = true;
  /** The arguments, with the parameters' names in full. */
  readonly words: Value[] = [];
  /** The values that no parameter took. */
  readonly rest: Item[] = [];
  private readonly values = new Map<string, Item[]>();

  constructor(args: readonly Argument[], parameters: string) {
    const [positional = [], valued = [], own = []] = parameters.split('|').map(namesIn);
    const [switches, common] = [[...own, ['Force']], namesIn(commonSwitches)];
    // PowerShell refuses an ambiguous start such as `-f`. Here it is taken as what its author most likely meant.
    const all = [...positional, ...switches, ...valued, ...common, ...namesIn(commonValued)];
    const unnamed: Item[][] = [];
    for (let index = 0; index < args.length; index++) {
      const { name, items } = args[index] ?? {};
      if (name === undefined) {
        unnamed.push(items ?? []);
        for (const item of items ?? []) this.words.push(item);
        continue;
      }
      const lower = name.toLowerCase();
      const names =
        all.find((each) => each.some((one) => one.toLowerCase() === lower)) ??
        all.find((each) => each.some((one) => one.toLowerCase().startsWith(lower)));
      const isSwitch = names && (switches.includes(names) || common.includes(names));
      const value = items ?? (isSwitch || args[index + 1]?.name !== undefined ? undefined : args[++index]?.items);
      this.fits &&= names !== undefined;
      this.values.set(names?.[0] ?? name, value ?? [known('true')]);
      for (const word of [known(`-${names?.[0] ?? name}`), ...(value ?? [])]) this.words.push(word);
    }
    for (const [name = ''] of positional) {
      const taken = this.values.has(name) || (name === 'Path' && this.values.has('LiteralPath'));
      const items = taken ? undefined : unnamed.shift();
      if (items) this.values.set(name, items);
    }
    this.rest = unnamed.flat();
  }

  /** Whether any of the parameters is given, and is not switched off as in `-Recurse:$false`. */
  has(names: string): boolean {
    return names.split(' ').some((name) => !/^(false|0)$/.test(this.values.get(name)?.[0]?.text ?? 'false'));
  }

  all(name: string): Item[] | undefined {
    return this.values.get(name);
  }

  one(name: string): Item | undefined {
    return this.values.get(name)?.[0];
  }
}
