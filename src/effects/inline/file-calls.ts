import { among } from '../options.ts';
import { parentOf } from '../paths.ts';
import { copy, transfer } from '../programs/copiers.ts';
import { changePermissions } from '../programs/files.ts';
import { asGlob, isKnown, joined, known, UNKNOWN, unknown } from '../value.ts';
import type { InlineScript, Term } from './script.ts';

export function pathEffects(
  script: InlineScript,
  name: string,
  last: string,
  args: Term[],
  all: Term[],
): Term | undefined {
  const { call, language } = script;
  const [path = unknown(), second = unknown()] = args;
  // These common names mean a file operation only as a plain function, or on a file module or a path.
  const owner = name.slice(0, -last.length - 1);
  if (
    among('move mv rename cp rm', last) &&
    owner &&
    !/\b(fs[ep]?|promises|os|shutil|File\w*|Deno|shell\w*)\b/.test(owner)
  )
    return undefined;
  const recursive = all.some(({ items }) => items?.some((item) => item.label === 'recursive' && item.name !== 'false'));
  if (
    among('rmtree rm_rf rm_r remove_tree remove_dir remove_entry removeSync emptyDirSync rimraf rimrafSync', last) ||
    name === 'rimraf.sync'
  )
    return call.delete([path], true);
  if (
    among('rm rmSync rmdirSync rmdir rm_f unlink unlinkSync', last) ||
    /^(os|Deno|fse?|File)\.(remove|delete)$/.test(name)
  )
    return recursive || !last.startsWith('rmdir') ? call.delete([path], recursive) : unknown();
  if (among('rename renameSync move mv', last) || name === 'os.replace')
    return copy(call, transfer(call, [path, second]), true, true);
  if (among('copyfile copy2 copytree copyFile copyFileSync cpSync cp', last) || name === 'shutil.copy')
    return copy(call, transfer(call, [path, second]), true);
  // As `[ -f a ] || cp b a`, for any shell.
  if (last === 'existsSync' && /![\w.]*existsSync\(|existsSync\([^()]*\) *\|\|/.test(script.code))
    call.analysis.testedPaths.add(call.resolve(path));
  if (among('chmod chmodSync', last)) return changePermissions(call, [path], false, 'alters');
  if (
    among('writeFile writeFileSync write_text write_bytes writeTextFileSync writeTextFile file_put_contents', last) ||
    /^(File|Bun)\.write$/.test(name)
  )
    return call.write([path], second);
  if (language === 'python' && among('save savefig to_csv to_excel to_parquet to_json to_pickle', last)) {
    const result = all.find(({ text, label }) => !label && isKnown(text) && /\.\w+$/.test(text));
    if (result && !all.some(({ label }) => label === 'mode')) return call.write([result]);
  }
  if (among('appendFile appendFileSync', last)) return call.write([path], second, 'append');
  if (among('truncate truncateSync createWriteStream', last)) return call.write([path]);
  const opens = among('open openSync fopen', last);
  const mode = all.find(({ label }) => label === 'mode')?.text ?? second.text;
  // Later writes to the handle are not followed. The script's text is passed along as a hint at what they write.
  if (opens && /^[rbt]?[wax+>]/.test(mode)) {
    const { effects } = call.analysis;
    call.write([path], known(UNKNOWN + script.code), 'edit');
    const write = effects.at(-1);
    if (write?.kind === 'write' && /^[bt]?(w|>$)/.test(mode))
      write.truncates = !effects.slice(-200).some((effect) => effect.kind === 'read' && effect.path === write.path);
    return unknown();
  }
  if (
    opens ||
    among(
      'readFile readFileSync read_text read_bytes createReadStream readTextFile readTextFileSync file_get_contents readfile dotenv_values',
      last,
    ) ||
    /^(File|IO|Bun)\.(read|readlines|file)$/.test(name)
  ) {
    if (/^https?:/.test(path.text)) return unknown([{ kind: 'download' }]);
    const content = path.text === '0' ? call.stdin : call.read([path]);
    script.printed.push(content);
    return content;
  }
  return undefined;
}

export function pathValue(
  { call, code, language }: InlineScript,
  name: string,
  last: string,
  args: Term[],
): Term | undefined {
  const [first = unknown()] = args;
  const home = call.variable('HOME')?.text ?? UNKNOWN;
  if (among('homedir home', last)) return known(home);
  if (among('cwd getcwd pwd', last)) return known(call.cwd);
  if (among('expanduser expand_path expandvars', last))
    return known(first.text.replace(/^(~|\$HOME)(?=\/|$)/, () => home));
  if (last === 'getenv' || /^(os\.)?environ\.get$|^ENV\.fetch$/.test(name))
    return call.variable(first.text) ?? unknown();
  // A script with a condition may skip most of what a glob finds.
  if (among('glob iglob globSync', last))
    return /\b(if|unless|filter)\b/.test(code) ? unknown() : known(asGlob(joined(args.slice(0, 2), '/').text));
  if (last === 'dirname' && isKnown(first.text)) return known(parentOf(call.resolve(first)));
  if (
    among('Path PosixPath joinpath resolve abspath realpath absolute normpath str String toString', last) ||
    (/(path|File|^)\.?join$/.test(name) && name !== '.join')
  ) {
    const from = language === 'python' || last === 'resolve' ? args.findLastIndex(({ text }) => text[0] === '/') : 0;
    return args.length > 0 ? joined(args.slice(Math.max(from, 0)), '/') : known('.');
  }
  return undefined;
}
