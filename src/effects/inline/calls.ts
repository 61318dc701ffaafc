/** What the well-known functions of scripting languages do, told apart by their last name. */

import { nested, spend } from '../analysis.ts';
import { among } from '../options.ts';
import { parentOf } from '../paths.ts';
import { pipe } from '../streams.ts';
import { isKnown, known, sourcesOf, UNKNOWN, unknown } from '../value.ts';
import { pathEffects, pathValue } from './file-calls.ts';
import type { InlineScript, Term } from './script.ts';

export function memberOf({ call, code, args }: InlineScript, receiver: Term, member: string): Term {
  const name = `${receiver.name?.slice(-80) ?? ''}.${member}`;
  if (/^(os\.environ|environ|process\.env|\$?ENV)$/.test(receiver.name ?? '') && /^[A-Z_]+$/.test(member))
    return call.variable(member) ?? unknown();
  if (name === 'os.environ' || name === 'process.env') return { ...call.caller.environment(), name };
  if (name === 'sys.stdin' || name === 'process.stdin') return { ...call.stdin, name };
  if (name === '.parsed' && code.includes('dotenv')) return call.read([known('.env')]);
  if (name === 'Dir.home') return known(call.analysis.system.home);
  if (receiver.name?.endsWith('.argv')) return args[Number(member) - 1] ?? unknown();
  if (member === 'parent' && isKnown(receiver.text)) return known(parentOf(call.resolve(receiver)));
  // One variable is not the environment.
  const sources =
    /\.env(iron)?$/.test(receiver.name ?? '') && !among('items copy values', member) ? [] : receiver.sources;
  return { text: UNKNOWN, sources, name, receiver };
}

function startProcess({ call, language }: InlineScript, [command = unknown(), ...rest]: Term[], all: Term[]): Term {
  const folder = all.flatMap((arg) => arg.items ?? arg).find(({ label }) => label === 'cwd');
  const inner = call.with([], folder);
  const output = pipe(call.analysis);
  const streams = { 1: output };
  const more =
    rest[0]?.items?.filter(({ label }) => !label) ?? (language === 'ruby' || language === 'perl' ? rest : []);
  if (command.items || more.length > 0) inner.launch([...(command.items ?? [command]), ...more], streams);
  else inner.shell(command, 'bash', { streams });
  return output.read();
}

export function callEffects(script: InlineScript, callee: Term, all: Term[]): Term {
  const { call, code, language } = script;
  const name = callee.name ?? '';
  const last = name.slice(name.lastIndexOf('.') + 1);
  const given = all.filter(({ label }) => !label || among('path file args src dst url', label));
  // A method of a path takes that path as its first argument.
  const onValue = callee.receiver && callee.receiver.name === undefined;
  const args = onValue && callee.receiver ? [callee.receiver, ...given] : given;
  const [first = unknown()] = args;
  const sources = sourcesOf([callee, ...all]);
  spend(call.analysis, 4);

  if (last === 'load_dotenv' || name === 'dotenv.config' || (last === 'require' && first.text === 'dotenv/config'))
    call.caller.load(
      call.read([known(last === 'load_dotenv' && isKnown(first.text) ? first.text : '.env')], { quiet: true }).sources,
    );
  if (among('require __import__ import', last)) return { ...unknown(), name: first.text.replace('node:', '') };
  if (/^exec[lv]p?e?$/.test(last))
    return startProcess(script, [given[1]?.items ? given[1] : { ...unknown(), items: given.slice(1) }], all);
  const choices = all[0]?.choices ?? [];
  if (choices.length > 0)
    return unknown(sourcesOf(choices.map((choice) => callEffects(script, callee, [choice, ...all.slice(1)]))));
  if (last === 'chdir') call.process.cwd = call.resolve(first);
  if (last === 'split' && isKnown(first.text))
    return { ...unknown(), items: first.text.split(' ').filter(Boolean).map(known) };
  if (among('print log puts write dump', last)) script.printed.push(unknown(sources));
  if (among('eval Function runInThisContext runInNewContext', last) || (name === 'exec' && language === 'python')) {
    if (isKnown(first.text)) nested(call.analysis, () => script.run(first.text));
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
    // Data that reaches a callback's parameter cannot be followed, so a download and an `eval` together are enough.
    if (/\beval\b/.test(code) && /\.(then|on)\(/.test(code)) call.add({ kind: 'execute', sources: download.sources });
    return last === 'urlretrieve' ? call.write(given.slice(1, 2), download) : download;
  }
  return pathValue(script, name, last, args) ?? pathEffects(script, name, last, args, all) ?? unknown(sources);
}
