/** Programs that put files in another place, on this machine or another. */
import type { Call, Programs } from '../call.ts';
import { limits } from '../limits.ts';
import type { Options } from '../options.ts';
import { baseName, childOf, resolvePath } from '../paths.ts';
import { contentOf, specialStream } from '../streams.ts';
import { DEEP, known, nothing, STAR, unknown, type Value } from '../value.ts';

interface Transfer {
  from: Value[];
  to: Value;
  /** Whether `to` is a folder that receives each file under its own name. */
  into: boolean;
}

export function transfer(call: Call, paths: readonly Value[], options?: Options): Transfer {
  const folder = options?.value('-t --target-directory');
  const from = folder ? [...paths] : paths.slice(0, -1);
  const to = folder ?? paths.at(-1) ?? nothing;
  const isFolder = (): boolean => /(^|\/)\.{0,2}$/.test(to.text) || call.analysis.system.isFolder(call.resolve(to));
  return { from, to, into: !options?.has('-T --no-target-directory') && (!!folder || from.length > 1 || isFolder()) };
}

const destinationOf = ({ to, into }: Transfer, path: string): Value =>
  into ? known(childOf(to.text, baseName(path))) : to;

/** Copies files, or moves them if `moves` is set. A move does not count as reading the file. */
export function copy(call: Call, job: Transfer, tree: boolean, moves = false): Value {
  for (const source of job.from) {
    const special = specialStream(call.process, source.text);
    if (special) call.write([job.to], special.read());
    for (const target of special ? [] : call.locate(source.text, { tree, keepsLink: moves })) {
      if (target.extent === 'entries') continue;
      if (!moves) call.add({ kind: 'read', ...target, quiet: true });
      const destination = source.text.endsWith('/.') ? job.to : destinationOf(job, target.named);
      call.write([destination], contentOf(call.analysis, target), 'copy', { keepsLink: moves });
      // A folder that is copied over another replaces the files that both have.
      const { system } = call.analysis;
      if (tree && !moves && system.isFolder(target.path) && system.isFolder(call.resolve(destination)))
        call.write(
          system
            .entries(target.path)
            .slice(0, limits.globMatches)
            .map((name) => known(childOf(destination.text, name))),
          unknown(),
          'copy',
        );
    }
  }
  return moves ? call.delete(job.from, true, call.resolve(job.to)) : nothing;
}

/** Marks the writes of a copy that keeps, or backs up, the files that exist. */
function sparing({ analysis: { effects } }: Call, options: Options, work: () => Value): Value {
  const start = effects.length;
  const output = work();
  if (options.has('-n --no-clobber -i --interactive -b --backup') || options.value('--update')?.text === 'none')
    for (const effect of effects.slice(start)) if (effect.kind === 'write') effect.ifAbsent = true;
  return output;
}

const isRemote = ({ text }: Value): boolean => /^[^/]{2,}:/.test(text.slice(0, 300));

/** A copy of which either end may be `host:path` or a bucket's URL. */
export function copyWithRemote(call: Call, paths: readonly Value[], tree: boolean): Value {
  const job = transfer(call, paths);
  const local = job.from.filter((path) => !isRemote(path));
  if (isRemote(job.to)) return call.send([call.read(local, { tree, quiet: true })]) ?? nothing;
  if (job.to.text === '-') return unknown([{ kind: 'download' }]);
  return copy(call, { ...job, from: local }, tree);
}

export const copiers: Programs = {
  'cp gcp ncp ditto install'(call) {
    const options = call.options(
      `-t --target-directory -S --suffix${call.program === 'install' ? ' -m -o -g --mode' : ''}`,
    );
    if (call.program === 'install' && options.has('-d')) return nothing;
    return sparing(call, options, () =>
      copy(call, transfer(call, options.operands, options), options.has('-r -R -a --recursive --archive')),
    );
  },
  mv(call) {
    const options = call.options('-t --target-directory -S --suffix');
    return sparing(call, options, () => copy(call, transfer(call, options.operands, options), true, true));
  },
  'ln link'(call) {
    const options = call.options('-t --target-directory -S');
    const job = transfer(
      call,
      options.operands.length === 1 ? [...options.operands, known('.')] : options.operands,
      options,
    );
    if (!options.has('-s --symbolic')) return copy(call, job, false);
    const { links, system } = call.analysis;
    for (const { text } of job.from) {
      const destination = options.has('-n') && !job.to.text.endsWith('/') ? job.to : destinationOf(job, text);
      call.write([destination], unknown(), 'copy', { keepsLink: true });
      call.analysis.files.delete(call.resolve(destination));
      links.set(resolvePath(destination.text, call.cwd, system.linkTarget, false), text);
    }
    return nothing;
  },
  dd(call) {
    const operand = (name: string): Value[] =>
      call.args.filter(({ text }) => text.startsWith(name)).map(({ text }) => known(text.slice(name.length)));
    return call.output(operand('of=').at(-1), unknown(call.input(operand('if=')).sources));
  },
  pv: (call) => call.input(call.options('-s -L -N').operands),
  scp(call) {
    const options = call.options('-i -P -o -F -J -c -l -S');
    return copyWithRemote(call, options.operands, options.has('-r'));
  },
  rsync(call) {
    const options = call.options(
      '-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --rsync-path --password-file --chmod --chown --link-dest --backup-dir --log-file --port',
    );
    if (options.has('-n --dry-run --list-only') || options.operands.length < 2) return undefined;
    const job = transfer(call, options.operands);
    const mirrors = options.given.some(({ name }) => name.startsWith('--del')) && !isRemote(job.to);
    // With a slash at its end, the source's content replaces that of the destination.
    for (const { text } of mirrors ? job.from : []) {
      const destination = /(^|\/)\.?$/.test(text) ? job.to.text : childOf(job.to.text, baseName(text));
      if (!text.includes(STAR)) call.delete([known(childOf(destination, DEEP))], true);
    }
    if (options.has('--remove-source-files'))
      call.delete(
        job.from.filter((path) => !isRemote(path)),
        true,
        call.resolve(job.to),
      );
    return copyWithRemote(call, options.operands, options.has('-r -a --recursive --archive'));
  },
};
