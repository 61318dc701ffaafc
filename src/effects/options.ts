import { nothing, type Value, withText } from './value.ts';

/** Whether a space-separated list contains a name. */
export const among = (list: string, name: string): boolean => !name.includes(' ') && ` ${list} `.includes(` ${name} `);

/** `--r[ecursive]` in a list stands for every abbreviation from `--r` on. */
function listed(list: string, name: string): boolean {
  return list.split(' ').some((entry) => {
    const cut = entry.indexOf('[');
    if (cut < 0) return entry === name;
    return name.length >= cut && (entry.slice(0, cut) + entry.slice(cut + 1, -1)).startsWith(name);
  });
}

/** Arguments read the way getopt does: `-rf`, `-ofile`, `-o file`, `--out=file`, `--out file` and `--`. */
export class Options {
  readonly given: { name: string; value?: Value }[] = [];
  readonly operands: Value[] = [];
  /** How many operands came before `--`, if there was one. */
  dashes?: number;

  constructor(args: readonly Value[], valued: string, endAtOperand: boolean) {
    let ended = false;
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] ?? nothing;
      const { text } = arg;
      const equals = text.indexOf('=');
      if (ended || text[0] !== '-' || text === '-') {
        this.operands.push(arg);
        ended ||= endAtOperand;
      } else if (text === '--') {
        this.dashes = this.operands.length;
        ended = true;
      } else if (among(valued, text)) this.given.push({ name: text, value: args[++index] });
      else if (text[1] === '-' && equals > 0)
        this.given.push({ name: text.slice(0, equals), value: withText(arg, text.slice(equals + 1)) });
      else if (text[1] === '-') this.given.push({ name: text });
      else if (this.cluster(arg, valued, args[index + 1])) index++;
    }
  }

  /** Reads a group such as `-rf`. Returns whether its last letter took the next argument as its value. */
  private cluster(arg: Value, valued: string, next: Value | undefined): boolean {
    for (let at = 1; at < Math.min(arg.text.length, 64); at++) {
      const name = `-${arg.text[at]}`;
      if (!among(valued, name)) {
        this.given.push({ name });
        continue;
      }
      const rest = arg.text.slice(at + 1);
      this.given.push({ name, value: rest ? withText(arg, rest) : next });
      return !rest;
    }
    return false;
  }

  has(names: string): boolean {
    return this.given.some(({ name }) => listed(names, name));
  }

  values(names: string): Value[] {
    return this.given.flatMap(({ name, value }) => (value && listed(names, name) ? [value] : []));
  }

  value(names: string): Value | undefined {
    return this.values(names).at(-1);
  }
}
