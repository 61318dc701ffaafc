/** One start of a program, with the verbs in which a program's module says what it does. */

import type { Effect, Write } from './effect.ts';
import { Options } from './options.ts';
import { resolvePath } from './paths.ts';
import { launchInside } from './shells/bash/command.ts';
import { fork, type Scope, spend } from './shells/bash/scope.ts';
import { runCode, runShell } from './shells/bash/walk.ts';
import { locate, openFile, readFile, sendAway } from './streams.ts';
import type { Reach } from './targets.ts';
import { joined, nothing, sourcesOf, unknown, type Value } from './value.ts';

/** Records a program's effects and gives what it prints; undefined is unknown text. */
export type Program = (call: Call) => Value | undefined;
/** Each key lists, with spaces between, the names of programs that behave alike. */
export type Programs = Record<string, Program>;

export class Call {
  readonly program: string;
  readonly args: readonly Value[];
  readonly scope: Scope;

  constructor(program: string, args: readonly Value[], scope: Scope) {
    this.program = program;
    this.args = args;
    this.scope = scope;
  }

  get stdin(): Value {
    return this.scope.streams[0]?.read() ?? unknown();
  }

  /** `valued` lists the options that take a value. They may stand anywhere. */
  options(valued = ''): Options {
    return new Options(this.args, valued, false);
  }

  /** The same for a program whose options end at the first operand. */
  leadingOptions(valued = ''): Options {
    return new Options(this.args, valued, true);
  }

  /** The same program with other arguments, or in another folder. */
  with(args: readonly Value[], folder?: Value): Call {
    const scope = folder ? { ...fork(this.scope), cwd: this.resolve(folder) } : this.scope;
    return new Call(this.program, args, scope);
  }

  resolve({ text }: Value): string {
    spend(this.scope.analysis, 4 + (Math.min(text.length + this.scope.cwd.length, 4096) >> 2));
    return resolvePath(text, this.scope.cwd);
  }

  add(effect: Effect): undefined {
    this.scope.analysis.effects.push(effect);
  }

  read(paths: readonly Value[], how?: Reach & { quiet?: boolean }): Value {
    return joined(paths.map(({ text }) => (text === '-' ? this.stdin : readFile(this.scope, text, how))));
  }

  /** What a filter works on: its files, or else its standard input. */
  input(paths: readonly Value[], how?: Reach & { quiet?: boolean }): Value {
    return paths.length > 0 ? this.read(paths, how) : this.stdin;
  }

  write(paths: readonly Value[], content = unknown(), how: Write['how'] = 'replace', reach?: Reach): Value {
    for (const { text } of paths) openFile(this.scope, text, how, reach).write(content);
    return nothing;
  }

  /** For a program that prints its result unless it is given a file. */
  output(path: Value | undefined, content: Value, how?: Write['how']): Value {
    return path && path.text !== '-' ? this.write([path], content, how) : content;
  }

  delete(paths: readonly Value[], tree: boolean, movedTo?: string): Value {
    for (const { text } of paths)
      for (const target of locate(this.scope, text, { tree, keepsLink: true })) {
        this.add({ kind: 'delete', ...target, ...(movedTo && { movedTo }) });
        this.scope.analysis.links.delete(target.path);
      }
    return nothing;
  }

  send(values: readonly Value[]): undefined {
    sendAway(this.scope.analysis, sourcesOf(values));
  }

  /** Starts another program, which prints for itself. */
  launch(words: readonly Value[], scope = fork(this.scope)): Value {
    launchInside(words, scope);
    return nothing;
  }

  /** Runs code in a new shell; `args` starts with `$0`. */
  shell(code: Value, args?: readonly Value[], scope = fork(this.scope)): Value {
    runShell({ ...scope, args }, (inner) => runCode(code, inner));
    return nothing;
  }

  /** Runs code in this very shell. */
  evaluate(code: Value): Value {
    runCode(code, this.scope);
    return nothing;
  }
}
