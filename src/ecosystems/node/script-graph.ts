import { chainOf } from '../../effects/commands.ts';
import { scriptCall, scriptsMatching, unwrappedCommands } from './script-calls.ts';

export interface Scripts {
  /** Tells the same command in two packages apart; empty for the root. */
  dir: string;
  scripts: Record<string, string>;
}

/** A command that starts a program, as opposed to another script. */
export interface LeafCommand {
  dir: string;
  command: string;
}

/** A script may be called again with other arguments. The limit ends one that calls itself. */
const MOST_CALLS_OF_ONE_SCRIPT = 3;

/** Follows the calls between a project's scripts down to the commands that they finally run. */
export class ScriptGraph {
  readonly root: Scripts;
  readonly packages: Scripts[];
  private readonly runsHooks: boolean;

  /** `runsHooks`: whether the package manager runs `pretest` and `posttest` around `test`. */
  constructor(root: Scripts, packages: Scripts[], runsHooks: boolean) {
    this.root = root;
    this.packages = packages;
    this.runsHooks = runsHooks;
  }

  /** The texts that `run <name>` goes through, in order. */
  bodies(name: string, { scripts }: Scripts = this.root): string[] {
    const names = this.runsHooks ? [`pre${name}`, name, `post${name}`] : [name];
    return names.flatMap((each) => (Object.hasOwn(scripts, each) ? String(scripts[each]) : []));
  }

  /** The steps of a root script that run one after the other, each only if those before it passed. */
  steps(name: string, runCommand: (script: string) => string): string[] {
    return this.bodies(name)
      .flatMap(chainOf)
      .flatMap((step) => {
        if (!/^(?:run-s|npm-run-all2?)(?: ["']?\w[\w:*-]*["']?)+$/.test(step)) return step;
        const patterns = unwrappedCommands(step)[0]?.slice(1) ?? [];
        return patterns
          .flatMap((pattern) => scriptsMatching(pattern, Object.keys(this.root.scripts)))
          .map((script) => runCommand(script));
      });
  }

  /** The root script that a step runs, if it does nothing else. */
  calledBy(step: string): string | undefined {
    const name = /^(?:(?:npm|pnpm|yarn)(?: run)?|bun run|node --run)(?: -s| --silent)? ([\w:.-]+)$/.exec(step)?.[1];
    return name && Object.hasOwn(this.root.scripts, name) ? name : undefined;
  }

  leaves(text: string, owner: Scripts = this.root, calls = new Map<string, number>()): LeafCommand[] {
    return unwrappedCommands(text).flatMap((words) => this.follow(words, owner, calls));
  }

  private follow(words: string[], owner: Scripts, calls: Map<string, number>): LeafCommand[] {
    const [program = '', ...rest] = words;
    const self = [{ dir: owner.dir, command: words.join(' ') }];
    if (program === 'concurrently') {
      const inner = rest.filter((word) => !word.startsWith('-'));
      const spelledOut = inner.map((text) => text.replace(/^(?:npm|pnpm|yarn|bun):([^\s*]*)(\*?)/, 'run-s "$1$2$2"'));
      return spelledOut.flatMap((text) => this.leaves(text, owner, calls));
    }

    const call = scriptCall(words);
    if (!call) return self;
    const targets = (call.inPackages ? this.packages : [owner]).flatMap((target) =>
      call.names
        .flatMap((pattern) => scriptsMatching(pattern, Object.keys(target.scripts)))
        .map((name) => ({ target, name })),
    );
    // `pnpm eslint .` runs a program where there is no such script.
    if (targets.length === 0) {
      const runsProgram = /^(?:pnpm|yarn|bun)$/.test(program);
      return runsProgram ? [...self, { dir: owner.dir, command: [...call.names, ...call.args].join(' ') }] : self;
    }
    return targets.flatMap(({ target, name }) => {
      const key = JSON.stringify([target.dir, name]);
      const count = (calls.get(key) ?? 0) + 1;
      if (count > MOST_CALLS_OF_ONE_SCRIPT) return [];
      calls.set(key, count);
      const own = target.scripts[name];
      const withArgs = (body: string) => (body === own ? [body, ...call.args].join(' ') : body);
      return this.bodies(name, target).flatMap((body) => this.leaves(withArgs(body), target, calls));
    });
  }
}
