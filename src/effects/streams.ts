/** Where data goes: the terminal, pipes, files and sockets. */

import type { Process } from './analysis.ts';
import { type Analysis, type IoStream, spend } from './analysis.ts';
import type { Target, Write } from './effect.ts';
import { limits } from './limits.ts';
import { type PathUse, targetsOf } from './targets.ts';
import { isKnown, joined, nothing, type Source, sourcesOf, UNKNOWN, unknown, type Value } from './value.ts';

export const fixedInput = (value: Value): IoStream => ({ read: () => value, write() {} });

export const terminal = ({ effects }: Analysis): IoStream => ({
  read: unknown,
  write({ sources }) {
    if (sources.length > 0) effects.push({ kind: 'show', sources });
  },
});

/** Concatenates two values. Text that grows past the length limit becomes unknown. */
function appended(first: Value, second: Value, analysis: Analysis): Value {
  spend(analysis, (second.text.length >> 6) + ((first.sources.length + second.sources.length) >> 3));
  const text = first.text.length + second.text.length > limits.length ? UNKNOWN : first.text + second.text;
  return { text, sources: sourcesOf([first, second]) };
}

export function pipe(analysis: Analysis): IoStream {
  let held = nothing;
  return {
    read: () => held,
    write(value) {
      held = appended(held, value, analysis);
    },
  };
}

export function recordSend({ effects }: Analysis, sources: readonly Source[]): void {
  if (sources.length > 0) effects.push({ kind: 'send', sources });
}

/** The stream behind a special path such as `/dev/null` or `/dev/stdin`. Undefined for an ordinary file. */
export function specialStream(process: Process, path: string): IoStream | undefined {
  if (path === '-' || !(path.startsWith('/dev/') || path.startsWith('/proc/'))) return undefined;
  const { analysis, streams } = process;
  if (path === '/dev/null') return fixedInput(nothing);
  if (path === '/dev/tty') return terminal(analysis);
  if (path.startsWith('/dev/tcp/') || path.startsWith('/dev/udp/'))
    return { read: () => unknown([{ kind: 'socket' }]), write: ({ sources }) => recordSend(analysis, sources) };
  if (path.endsWith('/environ')) return fixedInput(unknown([{ kind: 'environment' }]));
  const standard = ['/dev/stdin', '/dev/stdout', '/dev/stderr'].indexOf(path);
  return analysis.pipes.get(path) ?? streams[standard >= 0 ? standard : Number(/\/fd\/(\d+)$/.exec(path)?.[1])];
}

export function locate({ analysis, cwd }: Process, text: string, use?: PathUse): Target[] {
  return targetsOf(text, cwd, analysis.system, use, (work) => spend(analysis, work));
}

/** What the command has written to the file so far, or else unknown text that comes from that file. */
export function contentOf({ files }: Analysis, { path, named, extent }: Target): Value {
  const source: Source = { kind: 'file', path, named, tree: extent === 'tree' };
  const written = files.get(path);
  return written ?? unknown(extent === 'entries' ? [] : [source]);
}

export function readFile(process: Process, text: string, how: PathUse & { quiet?: boolean } = {}): Value {
  const special = specialStream(process, text);
  if (special) return special.read();
  const { analysis } = process;
  const contents = locate(process, text, how).map((target) => {
    analysis.effects.push({ kind: 'read', ...target, ...(how.quiet && { quiet: true }) });
    return contentOf(analysis, target);
  });
  spend(analysis, contents.reduce((sum, { text }) => sum + text.length, 0) >> 6);
  return joined(contents);
}

/** Opens a path for writing. The effect is recorded at once, and learns its content as data arrives. */
export function openFile(process: Process, text: string, how: Write['how'], use?: PathUse): IoStream {
  const special = specialStream(process, text);
  if (special) return special;
  const { analysis } = process;
  const opened = locate(process, text, use).map((target) => {
    const effect: Write = { kind: 'write', ...target, how, content: '', sources: [] };
    if (process.absent?.includes(target.named) || analysis.testedPaths.has(target.named)) effect.ifAbsent = true;
    const before = how === 'append' || how === 'edit' ? contentOf(analysis, target) : nothing;
    analysis.effects.push(effect);
    return { effect, before };
  });
  return {
    read: unknown,
    write(value) {
      for (const { effect, before } of opened) {
        const all = appended({ text: effect.content ?? '', sources: effect.sources }, value, analysis);
        effect.content = all.text;
        effect.sources = all.sources;
        const held = how === 'edit' ? unknown(before.sources) : appended(before, all, analysis);
        // After a write of unknown text the file may still hold secrets, so it stays a source of what is read from it.
        const itself: Source = { kind: 'file', path: effect.path, named: effect.named, tree: false };
        const sources =
          how === 'copy' || how === 'pack' || isKnown(held.text) ? held.sources : [...held.sources, itself];
        if (effect.path !== UNKNOWN) analysis.files.set(effect.path, { text: held.text, sources });
      }
    },
  };
}
