/** What the well-known functions of scripting languages do, told apart by their last name. */
import type { Call } from '../call.ts';
import { among } from '../options.ts';
import { parentOf } from '../paths.ts';
import { copy, transfer } from '../programs/copiers.ts';
import { changePermissions } from '../programs/files.ts';
import { fork, lookUp, nested, spend } from '../scope.ts';
import { pipe } from '../streams.ts';
import { isKnown, joined, known, type Source, sourcesOf, UNKNOWN, unknown, type Value } from '../value.ts';
import type { Language } from './tokens.ts';

export interface Term extends Value {
  /** The dotted name, for what is no plain value: `os.path.join`. */
  name?: string;
  /** What a method is called on. */
  receiver?: Term;
  /** The members of a list or an object. */
  items?: Term[];
  /** The values that a loop's variable takes in turn. */
  choices?: Term[];
  /** The keyword or key that it was given under. */
  label?: string;
}

export interface Script {
  call: Call;
  code: string;
  sources: readonly Source[];
  language: Language;
  args: readonly Value[];
  variables: Map<string, Term>;
  printed: Value[];
  run(code: string): void;
}

export function memberOf({ call, args }: Script, receiver: Term, member: string): Term {
  const name = `${receiver.name?.slice(-80) ?? ''}.${member}`;
  if (/^(os\.environ|environ|process\.env|\$?ENV)$/.test(receiver.name ?? '') && /^[A-Z_]+$/.test(member))
    return lookUp(call.scope, member)?.[0] ?? unknown();
  if (name === 'os.environ' || name === 'process.env') return { ...unknown([{ kind: 'environment' }]), name };
  if (name === 'sys.stdin' || name === 'process.stdin') return { ...call.stdin, name };
  if (name === 'Dir.home') return known(call.scope.analysis.world.home);
  if (receiver.name?.endsWith('.argv')) return args[Number(member) - 1] ?? unknown();
  if (member === 'parent' && isKnown(receiver.text)) return known(parentOf(call.resolve(receiver)));
  // One variable is not the environment.
  const sources = receiver.name?.endsWith('.env') ? [] : receiver.sources;
  return { text: UNKNOWN, sources, name, receiver };
}

function startProcess({ call }: Script, [command = unknown(), ...rest]: Term[], all: Term[]): Term {
  const folder = all.flatMap((arg) => arg.items ?? arg).find(({ label }) => label === 'cwd');
  const inner = call.with([], folder);
  const output = pipe(call.scope.analysis);
  const scope = fork(inner.scope, { 1: output });
  const more = rest[0]?.items?.filter(({ label }) => !label) ?? rest.filter(({ text }) => isKnown(text));
  if (command.items || more.length > 0) inner.launch([...(command.items ?? [command]), ...more], scope);
  else inner.shell(command, undefined, scope);
  return output.read();
}

function pathEffects(script: Script, name: string, last: string, args: Term[], all: Term[]): Term | undefined {
  const { call } = script;
  const [path = unknown() as Term, second = unknown()] = args;
  const recursive = all.some(({ items }) => items?.some((item) => item.label === 'recursive' && item.name !== 'false'));
  if (among('rmtree rm_rf rm_r remove_tree remove_dir remove_entry removeSync emptyDirSync rimraf rimrafSync', last))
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
  if (among('chmod chmodSync', last)) return changePermissions(call, [path], false, 'alters');
  if (
    among('writeFile writeFileSync write_text write_bytes writeTextFileSync writeTextFile file_put_contents', last) ||
    /^(File|Bun)\.write$/.test(name)
  )
    return call.write([path], second);
  if (among('appendFile appendFileSync', last)) return call.write([path], second, 'append');
  if (among('truncate truncateSync createWriteStream', last)) return call.write([path]);
  const opens = among('open openSync fopen', last);
  const mode = all.find(({ label }) => label === 'mode')?.text ?? second.text;
  // What is written is not followed; the script's own text stands by as a hint at it.
  if (opens && /^[rbt]?[wax+>]/.test(mode))
    return unknown(call.write([path], known(UNKNOWN + script.code), 'edit').sources);
  if (
    opens ||
    among(
      'readFile readFileSync read_text read_bytes createReadStream readTextFile readTextFileSync file_get_contents readfile dotenv_values',
      last,
    ) ||
    /^(File|IO|Bun)\.(read|readlines|file)$/.test(name)
  ) {
    if (/^https?:/.test(path.text)) return unknown([{ kind: 'download' }]);
    const content = path.name === '0' ? call.stdin : call.read([path]);
    script.printed.push(content);
    return content;
  }
  return undefined;
}

function pathValue({ call, language }: Script, name: string, last: string, args: Term[]): Term | undefined {
  const [first = unknown()] = args;
  const home = lookUp(call.scope, 'HOME')?.[0]?.text ?? UNKNOWN;
  if (among('homedir home', last)) return known(home);
  if (among('cwd getcwd pwd', last)) return known(call.scope.cwd);
  if (among('expanduser expand_path expandvars', last))
    return known(first.text.replace(/^(~|\$HOME)(?=\/|$)/, () => home));
  if (last === 'getenv' || /^(os\.)?environ\.get$|^ENV\.fetch$/.test(name))
    return lookUp(call.scope, first.text)?.[0] ?? unknown();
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

export function callEffects(script: Script, callee: Term, all: Term[]): Term {
  const { call, code, language } = script;
  const name = callee.name ?? '';
  const last = name.slice(name.lastIndexOf('.') + 1);
  const given = all.filter(({ label }) => !label || among('path file args src dst url', label));
  // A method of a path takes that path as its first argument.
  const onValue = callee.receiver && callee.receiver.name === undefined;
  const args = onValue && callee.receiver ? [callee.receiver, ...given] : given;
  const [first = unknown()] = args;
  const sources = sourcesOf([callee, ...all]);
  spend(call.scope.analysis, 4);

  if (among('require __import__ import', last)) return { ...unknown(), name: first.text.replace('node:', '') };
  if (/^exec[lv]p?e?$/.test(last)) return startProcess(script, given.slice(1), all);
  const choices = all[0]?.choices ?? [];
  if (choices.length > 0)
    return unknown(sourcesOf(choices.map((choice) => callEffects(script, callee, [choice, ...all.slice(1)]))));
  if (last === 'chdir') call.scope.cwd = call.resolve(first);
  if (last === 'split' && isKnown(first.text))
    return { ...unknown(), items: first.text.split(' ').filter(Boolean).map(known) };
  if (among('print log puts write dump', last)) script.printed.push(unknown(sources));
  if (among('eval Function runInThisContext runInNewContext', last) || (name === 'exec' && language === 'python')) {
    if (isKnown(first.text)) nested(call.scope.analysis, () => script.run(first.text));
    else if (sources.length > 0) call.add({ kind: 'execute', sources });
    return unknown();
  }
  const starts =
    among(
      'system popen execSync execFileSync spawnSync shell_exec passthru getoutput getstatusoutput check_output check_call Popen',
      last,
    ) ||
    (among('run call', last) && /^(subprocess|sp)\.|^\w+$/.test(name) && code.includes('subprocess')) ||
    (among('exec execFile spawn', last) && !onValue && (language !== 'javascript' || code.includes('child_process')));
  if (starts) {
    const output = startProcess(script, given, all);
    script.printed.push(output);
    return output;
  }
  if (
    among(
      'b64decode decodebytes b32decode unhexlify fromhex atob decode64 decode_base64 base64_decode decompress',
      last,
    ) ||
    (among('from decode', last) && given.some(({ text }) => /^(base64|hex|rot.?13)$/.test(text)))
  )
    return unknown([...sources, { kind: 'decoded' }]);
  if (
    among('urlopen urlretrieve fetch sendall', last) ||
    /^(requests|httpx|axios|https?)\.(get|post|put|patch|request)$|HTTP\.(get|post)|^URI\.open$/.test(name)
  ) {
    if (/^https?:/.test(first.text)) call.add({ kind: 'fetch', url: first.text });
    call.send(all);
    const download = unknown([{ kind: 'download' }]);
    // What arrives in a callback's parameter has no name that could be followed.
    if (/\beval\b/.test(code) && /\.(then|on)\(/.test(code)) call.add({ kind: 'execute', sources: download.sources });
    return last === 'urlretrieve' ? call.write(given.slice(1, 2), download) : download;
  }
  return pathValue(script, name, last, args) ?? pathEffects(script, name, last, args, all) ?? unknown(sources);
}
