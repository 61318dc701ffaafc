/** The programs that come with Windows. Their switches start with a slash and ignore case. */
import type { Call, Programs } from '../../call.ts';
import { copy, transfer } from '../../programs/copiers.ts';
import { changePermissions } from '../../programs/files.ts';
import { picked } from '../../programs/filters.ts';
import { asGlob, DEEP, known, textsOf, unknown, type Value, withText } from '../../value.ts';

interface Switches {
  operands: Value[];
  has(names: string): boolean;
}

/** A path that a variable gave starts with a slash too, so longer switches have to be listed in `long`. */
export function switchesOf(args: readonly Value[], long = ''): Switches {
  const pattern = new RegExp(`^(/(-?[a-z?]|a-?[a-z]|${long.replaceAll(' ', '|') || 'a'})(:.*)?)+$`, 'i');
  const given = textsOf(args).filter((text) => pattern.test(text));
  const names = given.flatMap((text) => text.toLowerCase().replace(/:.*/, '').split('/'));
  return {
    operands: args.filter(({ text }) => !pattern.test(text)).map((arg) => withText(arg, asGlob(arg.text))),
    has: (wanted) => wanted.split(' ').some((name) => names.includes(name)),
  };
}

const wordsOf = (call: Call): string => textsOf(call.args).join(' ');
const formats = (call: Call, when: boolean): undefined =>
  when ? call.add({ kind: 'format', program: call.program }) : undefined;

function download(call: Call, [url, file]: readonly Value[]): Value {
  if (url) call.add({ kind: 'fetch', url: url.text });
  return call.output(file, unknown([{ kind: 'download' }]));
}

const fromUrl = ({ args }: Call): Value[] => {
  const at = args.findIndex(({ text }) => /^(https?|ftp):/i.test(text));
  return at < 0 ? [] : args.slice(at);
};

export const windowsPrograms: Programs = {
  robocopy(call) {
    const [from, to, ...rest] = call.args;
    const { has } = switchesOf(rest, 'mir purge move mov xd xf');
    if (!from || !to || has('l')) return undefined;
    if (has('mir purge') && !has('xd xf')) call.delete([known(`${to.text}/${DEEP}`)], true);
    if (has('move mov')) call.delete([from], true, call.resolve(to));
    const files = rest.slice(
      0,
      [...rest, known('/')].findIndex(({ text }) => text[0] === '/'),
    );
    const sources = files.length > 0 ? files.map(({ text }) => asGlob(text)) : ['.'];
    return copy(call, { from: sources.map((name) => known(`${from.text}/${name}`)), to, into: true }, has('s e mir'));
  },
  xcopy(call) {
    const { operands, has } = switchesOf(call.args, 'exclude');
    return has('l') || operands.length < 2 ? undefined : copy(call, transfer(call, operands), has('s e'));
  },
  findstr(call) {
    const { operands, has } = switchesOf(call.args);
    const input = call.input(operands.slice(has('c g') ? 0 : 1), { quiet: has('m') });
    return has('m') ? unknown() : picked(unknown(input.sources));
  },
  'icacls cacls takeown'(call) {
    const { operands, has } = switchesOf(call.args, 'grant deny remove reset setowner inheritance');
    const change = has('deny') ? 'locks' : has('remove reset setowner inheritance') ? 'alters' : 'grants';
    if (call.program !== 'takeown' && change === 'grants' && !has('grant g')) return undefined;
    return changePermissions(call, operands.slice(0, 1), has('t r'), change);
  },
  format: (call) => formats(call, /(^| )([a-z]:|\/[a-z])\/?( |$)/i.test(wordsOf(call))),
  diskpart: (call) => formats(call, /^\s*(clean|format|delete)\b/im.test(call.stdin.text)),
  'vssadmin wbadmin': (call) => formats(call, /^delete /i.test(wordsOf(call))),
  certutil(call) {
    const [input, output] = call.args.filter(({ text }) => !/^(-|\/\w+$)/.test(text));
    if (/[-/](urlcache|verifyctl)/i.test(wordsOf(call))) return download(call, fromUrl(call));
    if (!input || !/[-/](de|en)code/i.test(wordsOf(call))) return undefined;
    const { sources } = call.read([input], { quiet: true });
    return call.output(output, unknown(/decode/i.test(wordsOf(call)) ? [...sources, { kind: 'decoded' }] : sources));
  },
  bitsadmin: (call) => (fromUrl(call).length > 0 ? download(call, fromUrl(call)) : undefined),
  'mshta msiexec'(call) {
    if (fromUrl(call).length > 0)
      call.add({ kind: 'execute', sources: download(call, fromUrl(call).slice(0, 1)).sources });
    return undefined;
  },
  gsudo: (call) => call.launch(call.leadingOptions('-u -i').operands),
  wsl(call) {
    const options = call.leadingOptions('-d --distribution -u --user --cd --shell-type');
    if (options.has('--unregister')) return formats(call, true);
    const inner = call.with([], options.value('--cd'));
    if (options.has('-e --exec')) return inner.launch(options.operands);
    if (options.given.some(({ value }) => !value)) return undefined;
    const words = options.operands.map(({ text }) => (/\s/.test(text) ? `"${text.replaceAll('"', '\\"')}"` : text));
    return inner.shell(words.length > 0 ? known(words.join(' ')) : call.stdin);
  },
};
