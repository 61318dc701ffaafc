/** A JavaScript, Python or Go file, taken apart by its indentation into what it defines and what it does as it loads. */
import { withoutProse } from '../quoted-code.ts';

export interface Part {
  code: string;
  /** The names by which other code gets to it. One without any runs when its file or its class does. */
  names: string[];
  words: Set<string>;
  isImport: boolean;
  /** The class or the type of which it is a method. */
  owner?: string;
}

export const canBeTakenApart = (path: string): boolean => /\.(?:[cm]?[jt]sx?|py|go)$/.test(path);

/** A line that carries on the statement above it. */
const carriesOn = /^(?:[\s)\]}>.|&?:{]|$|(?:else|elif|except|finally|catch)\b)/;

function statementsOf(lines: string[], indent: number): string[] {
  const statements: string[] = [];
  let isDecorated = false;
  for (const line of lines) {
    const text = line.slice(indent);
    const isNew = !carriesOn.test(text);
    statements.push(isNew && !isDecorated ? line : `${statements.pop() ?? ''}\n${line}`);
    if (isNew) isDecorated = text.startsWith('@') && !/\) \w.*;$/.test(text);
  }
  return statements.filter((each) => each.trim() !== '');
}

const wordsOf = (code: string): string[] => code.match(/[A-Za-z_$][\w$]*/g) ?? [];
/** What only names a type does not run it. */
const typeOnly =
  /\b(?:private|protected|public|readonly) \w+[?!]?: [\w.]+|\bas (?:unknown as )?[A-Z][\w.]*|(?<=\w)<[A-Z][\w.]*>/g;

const partOf = (code: string, names: string[], more?: Partial<Part>): Part => ({
  code,
  names,
  words: new Set(wordsOf(more?.isImport ? code : code.replace(typeOnly, ''))),
  isImport: false,
  ...more,
});

const importing =
  /^(?:import\b(?!\s*\()|from \S+ import\b|export (?:type )?[*{][^;]*\bfrom\b|(?:const|let|var) [^=]+= require\([^)]*\)[\w.]*;?\s*$)/;
/** Python wraps the import of what may be missing. */
const wrapsImport = (code: string): boolean =>
  /^(?:try:|if )/.test(code) && /^ +(?:from \S+ )?import /m.test(code) && !/\w\(/.test(code);

function importedNames(code: string): string[] {
  if (/^export \* from|import \*\s*$/m.test(code)) return ['*'];
  const names = code.replace(/["'].*?["']|\bfrom [\w.]+(?= import)|\b\w+ as |\.\w+/g, '');
  return wordsOf(names).filter((word) => !/^(?:import|export|from|type|as|const|let|var|require|None)$/.test(word));
}

function goImports(code: string): Part[] {
  return (code.match(/(?:[\w.]+ )?"[^"]+"/g) ?? []).map((line) => {
    const [, alias, path = ''] = /^(?:import )?(?:([\w.]+) )?"(.*?)(?:[/.]v\d+)?"/.exec(line) ?? [];
    const names = alias === '.' ? ['*'] : [alias ?? path.replace(/.*\/(?:go-)?|-go$/g, '')];
    return partOf(`\t${line.replace(/^import /, '')}`, alias === '_' ? [] : names, { isImport: true });
  });
}

/** Captures the type of a Go method, and the name. */
const declaration =
  /^(?:(?:export|default|declare|abstract|async) )*(?:func \((?:\w+ )?\*?(\w+)[^)]*\) |(?:def|function\*?|func|class|interface|type|(?:const )?enum|const|let|var) |(?:module\.)?exports\.(?=\w+ =)|(?=\w+(?:: [^=\n]+)? = ))([\w$]+)/m;
/** What a runner or the language calls by itself, and a value that is waited for. */
const runsUnasked =
  /^@.*fixture\([^)]*\b(?:autouse|name=)|^(?:(?:async )?def )?(?:pytest_|pytestmark|django_|event_loop|set_?[uU]p_?[mMf]|tear_?[dD]own_?[mMf])|^func (?:init|TestMain)\(|^var _ |^(?:export )?\w+ [^=\n]+= await /m;
/** Captures the application or the router to which a handler is added. */
const registration =
  /^(?:@(?!pytest|mock|patch)(\w+)\.|(\w+)\.(?:use|get|post|put|patch|delete|all|route|on|command|register\w*|include_router|add_\w+)\()/m;
/** Methods that a framework or the language may call. */
const calledBack =
  /^(?:__\w+__|constructor|on[A-Z_]\w*|set_?up\w*|tear_?down\w*|test\w*|run|handle|dispatch|render|do_\w+|ServeHTTP)$/i;
const method =
  /^\s+(?:(?:public|private|protected|static|override|async|def) )*(?!if\b|for\b|super\b)([\w$]+)(?:<.*>)?\(/m;

function classOf(code: string, name: string, names: string[]): Part[] {
  const lines = code.split('\n');
  const start = lines.findIndex((line) => /^[^\s@].*[:{]\s*$/.test(line) && !/\(\{\s*$/.test(line)) + 1;
  const indent =
    lines
      .slice(start)
      .find((line) => line.trim() !== '')
      ?.search(/\S/) ?? 0;
  if (start === 0 || indent === 0) return [partOf(code, names)];
  const members = statementsOf(lines.slice(start), indent).map((member) => {
    const head = member.split('\n').find((line) => /^[^\s@)\]}]/.test(line.slice(indent))) ?? '';
    const own = method.exec(head)?.[1] ?? '';
    const isDecorated = /^\s*@(?!(?:static|class|abstract)method|\w*property)/.test(member);
    // A test of its own file is asked for by its name.
    const isByName = own !== '' && (/^test/.test(own) || !(isDecorated || calledBack.test(own)));
    return partOf(member, isByName ? [own] : [], { owner: name });
  });
  return [partOf(lines.slice(0, start).join('\n'), names), ...members];
}

/** What a file does only if it is started by itself. */
const runsAsProgram =
  /^if (?:__name__ ==|\([^{]*(?:require\.main|import\.meta\.main|process\.argv\[1\]|is(?:Main|Direct)))|^package /;

function partsOfStatement(code: string, path: string): Part[] {
  if (path.endsWith('.go') && code.startsWith('import')) return goImports(code);
  if (importing.test(code) || wrapsImport(code)) return [partOf(code, importedNames(code), { isImport: true })];
  if (runsAsProgram.test(code)) return [partOf(code, ['__main__'])];
  if (/^(?:var|const|type) \(/.test(code)) return [partOf(code, code.match(/(?<=^\t)\w+/gm) ?? [])];
  if (runsUnasked.test(code)) return [partOf(code, [])];
  const [, owner, name] = declaration.exec(code) ?? [];
  if (owner && name) return [partOf(code, calledBack.test(name) ? [] : [name], { owner })];
  const isDefault = /^(?:export default|module\.exports =)/m.test(code);
  const names = [name, isDefault && 'default', ...(registration.exec(code)?.slice(1) ?? [])].filter(
    (each) => typeof each === 'string',
  );
  if (/^export \{/.test(code)) names.push(...(code.match(/(?<= as )\w+/g) ?? ['__main__']));
  return name && /^(?:\w+ )*class /m.test(code) ? classOf(code, name, names) : [partOf(code, names)];
}

export const partsOf = (code: string, path: string): Part[] =>
  statementsOf(withoutProse(code, path).split(/\r?\n/), 0).flatMap((each) => partsOfStatement(each, path));
