/** The properties and methods of .NET objects that touch files, the network or code, or that build a path. */
import { Call, entryFor } from '../../call.ts';
import { among } from '../../options.ts';
import { baseName } from '../../paths.ts';
import { copy } from '../../programs/copiers.ts';
import { picked } from '../../programs/filters.ts';
import { isKnown, joined, known, sourcesOf, unknown, type Value, withText } from '../../value.ts';
import { move } from '../cmd/builtins.ts';
import { splitArguments } from '../cmd/parse.ts';
import { callerOf, startProgram } from '../cmd/process.ts';
import { pathOf, writeTo } from './file-cmdlets.ts';
import { operate } from './operators.ts';
import {
  asLines,
  asText,
  forEach,
  type Item,
  lookUp,
  narrowed,
  opaque,
  type PowerShellState,
  setVariable,
} from './state.ts';

interface MethodCall {
  call: Call;
  shell: PowerShellState;
  args: Item[][];
  /** An argument as a string, and as a path. */
  text(index: number): Value;
  path(index: number): Value;
}

/** A method that returns nothing here also does so in .NET. */
type Methods = Record<string, (method: MethodCall) => Item | Item[] | undefined>;

export const typeNamed = (name: string): string => name.toLowerCase().replace(/^system\./, '');

export function newObject(name: string, args: Item[]): Item[] {
  const type = typeNamed(name);
  if (among('io.fileinfo io.directoryinfo', type)) return args.slice(0, 1).map((path) => ({ ...path, isFile: true }));
  return type.startsWith('net.sockets.') ? [unknown([{ kind: 'socket' }])] : opaque(args);
}

const specialFolders: Record<string, string> = {
  userprofile: '',
  'desktop desktopdirectory': '/Desktop',
  'mydocuments personal': '/Documents',
  mypictures: '/Pictures',
  applicationdata: '/AppData/Roaming',
  localapplicationdata: '/AppData/Local',
};

const staticMethods: Record<string, Methods> = {
  'io.file io.directory microsoft.visualbasic.fileio.filesystem': {
    'delete deletefile': ({ call, path, text }) => void call.delete([path(0)], text(1).text === 'true'),
    deletedirectory: ({ call, path }) => void call.delete([path(0)], true),
    'readalltext readalllines readallbytes readlines opentext openread': ({ call, path }) => call.read([path(0)]),
    'writealltext writeallbytes create createtext': ({ path, text, shell }) =>
      void writeTo(path(0), text(1), false, shell),
    writealllines: ({ path, args, shell }) => void writeTo(path(0), asLines(args[1] ?? []), false, shell),
    'appendalltext appendalllines': ({ path, text, shell }) => void writeTo(path(0), text(1), true, shell),
    copy: ({ call, path }) => void copy(call, { from: [path(0)], to: path(1), into: false }, false),
    move: ({ call, path }) => void move(call, [path(0)], path(1)),
    getcurrentdirectory: ({ shell }) => known(shell.cwd),
  },
  'io.path': {
    'combine join': ({ args }) => joined(args.flat(), '/'),
    getfullpath: ({ call, path }) => known(call.resolve(path(0))),
  },
  environment: {
    getfolderpath({ text, shell }) {
      const below = entryFor(specialFolders, text(0).text.toLowerCase());
      return below === undefined ? unknown() : known(shell.analysis.system.home + below);
    },
    currentdirectory: ({ shell }) => known(shell.cwd),
    getenvironmentvariable: ({ text, shell }) => lookUp(shell, `env:${text(0).text}`),
    getenvironmentvariables: ({ call }) => call.caller.environment(),
    setenvironmentvariable: ({ text, shell }) => void setVariable(shell, `env:${text(0).text}`, [text(1)]),
  },
  'text.encoding': { unicode: () => ({ ...unknown(), type: 'text.unicodeencoding' }) },
  // These two build the argument of -EncodedCommand.
  'text.unicodeencoding': { getbytes: ({ text }) => ({ ...text(0), type: 'byte[]' }) },
  convert: {
    tobase64string({ args, text }) {
      const { text: code, sources } = text(0);
      const isText = args[0]?.[0]?.type === 'byte[]' && isKnown(code);
      return isText ? { text: Buffer.from(code, 'utf16le').toString('base64'), sources } : unknown(sources);
    },
    'frombase64string fromhexstring': ({ text }) => unknown([...text(0).sources, { kind: 'decoded' }]),
  },
  'scriptblock management.automation.scriptblock': { create: ({ text }) => ({ ...text(0), code: 'text' }) },
  'diagnostics.process': {
    start: ({ path, text, shell }) =>
      void startProgram([path(0), ...splitArguments(text(1).text, false).map(known)], shell),
  },
};

function download({ call, text }: MethodCall, sent: Value[] = []): Value {
  call.add({ kind: 'fetch', url: text(0).text });
  call.send([text(0), ...sent]);
  return unknown([{ kind: 'download' }]);
}

/** An object's type is seldom known, so these go by their names, which only the web clients and the engine use. */
const instanceMethods: Methods = {
  'downloadstring downloaddata getstringasync getbytearrayasync': (method) => download(method),
  downloadfile: (method) => void method.call.write([method.path(1)], download(method)),
  'uploadstring uploaddata uploadvalues postasync': (method) => download(method, method.args.flat()),
  uploadfile: (method) => download(method, [method.call.read([method.path(method.args.length - 1)], { quiet: true })]),
  invokescript: ({ text, shell }) => shell.walker.runCode(text(0), shell),
  'add addrange append appendline write writeline flush close dispose clear': () => undefined,
};

function propertyOf(item: Item, name: string): Item[] {
  if (item.table) return item.table.get(name) ?? opaque();
  if (item.type === 'environment+specialfolder') return [known(name)];
  if (among('count length keys linenumber filename statuscode', name)) return opaque();
  if (!item.isFile) return name === 'path' ? opaque() : [picked(item)];
  if (among('fullname path providerpath pspath', name)) return [item];
  if (among('parent directory directoryname', name)) return [withText(item, `${item.text}/..`)];
  return name === 'name' ? [known(baseName(narrowed(item).text))] : opaque();
}

/** Reads a property, or with `args` calls a method, of each item. */
export function memberOf(items: Item[], written: string, shell: PowerShellState, args?: Item[][]): Item[] {
  const name = written.toLowerCase();
  const [first] = items;
  const text = (index: number): Value => asText(args?.[index] ?? [], shell);
  const call = new Call(name, [], callerOf(shell));
  const method = entryFor(
    first?.type ? (entryFor(staticMethods, first.type) ?? {}) : args ? instanceMethods : {},
    name,
  );
  if (method)
    return [method({ call, shell, args: args ?? [], text, path: (index) => pathOf(text(index), shell) }) ?? []].flat();
  if (!args) return items.flatMap((item) => propertyOf(item, name));

  const block = args[0]?.[0];
  if (first?.type && name === 'new') return newObject(first.type, args.flat());
  if (first?.code && name.startsWith('invoke'))
    return shell.walker.invoke(first, shell, { args: args.map((each) => ({ items: each })) });
  if (block?.code && name === 'foreach') return forEach(items, block, shell);
  if (block?.code && name === 'where') {
    forEach(opaque(items), block, shell);
    return items.map(narrowed);
  }
  if (first?.isFile && name === 'delete') {
    call.delete(
      items.map((item) => pathOf(item, shell)),
      text(0).text === 'true',
    );
    return [];
  }
  if (name === 'split') return operate('-split', [items, args[0] ?? []], shell);
  if (among('contains startswith endswith equals indexof exists ismatch isnullorempty isnullorwhitespace', name))
    return opaque();
  return items.map((item) => {
    if (among('tostring getnewclosure', name) || (name === 'trim' && args.length === 0))
      return { ...item, text: item.text.trim() };
    const [before, after] = [text(0), text(1)];
    const replaces = name === 'replace' && before.text && isKnown(item.text + before.text) && item.text.length < 4096;
    const sources = sourcesOf([item, ...args.flat()]);
    return replaces
      ? { text: asText(item.text.split(before.text).map(known), shell, after.text).text, sources }
      : unknown(sources);
  });
}
