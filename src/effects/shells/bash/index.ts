/** Command text to the effects that it would have. Nothing is run, and the file system is seen only through `World`. */
import type { Effect, World } from '../../effect.ts';
import { limits, OutOfWork } from '../../limits.ts';
import { terminal } from '../../streams.ts';
import { known } from '../../value.ts';
import { rescannedCharacters } from './parse-cost.ts';
import type { Analysis } from './scope.ts';
import { runCode, runShell } from './walk.ts';

export interface Findings {
  effects: Effect[];
  /** The limit that was passed; `effects` is then only what was found within it. */
  limit?: string;
}

const tooMuchWork = 'the command expands to more work than the guard allows for one call';

/** The start of an overlong command, cut between words, since half a path is another path. */
function startOf(command: string, length: number): string {
  const start = command.slice(0, length);
  return start.slice(0, Math.max(start.lastIndexOf(' '), start.lastIndexOf('\n'), 0));
}

export function analyse(command: string, cwd: string, world: World): Findings {
  const [links, folders] = [new Map<string, string>(), new Set<string>()];
  const tooLong = command.length > limits.length;
  const tooDeep = command.length > 1000 && rescannedCharacters(command) >> 2 > limits.work;
  const analysis: Analysis = {
    world: {
      ...world,
      linkTarget: (path) => links.get(path) ?? world.linkTarget(path),
      isFolder: (path) => folders.has(path) || world.isFolder(path),
    },
    effects: [],
    files: new Map(),
    links,
    folders,
    pipes: new Map(),
    calls: [],
    forks: 0,
    branches: 0,
    depth: 0,
    work: 0,
    limit: tooLong ? `the command is longer than ${limits.length} characters` : tooDeep ? tooMuchWork : undefined,
  };
  const output = terminal(analysis);
  // The control characters that serve as marks must not come from outside.
  const text = (tooLong || tooDeep ? startOf(command, tooDeep ? 1000 : limits.length >> 4) : command).replace(
    /[\0-\x04\x0e-\x13]/g,
    '\ufffd',
  );
  try {
    runShell(
      {
        analysis,
        cwd,
        folderStack: [],
        variables: new Map(),
        functions: new Map(),
        aliases: new Map(),
        streams: { 0: output, 1: output, 2: output },
        codeSources: [],
        loaded: [],
        traps: [],
      },
      (scope) => runCode(known(text), scope),
    );
  } catch (error) {
    // A RangeError is the stack or a string giving out on input that no other limit caught.
    if (!(error instanceof OutOfWork || error instanceof RangeError)) throw error;
    analysis.limit ??= tooMuchWork;
  }
  return { effects: analysis.effects, limit: analysis.limit };
}
