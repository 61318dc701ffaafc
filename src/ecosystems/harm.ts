/** Whether a command, or a program file that it starts by name, acts on a database, a cloud or a release. */
import { type CodeToken, tokenize } from '../effects/inline/tokens.ts';
import { type Operation, operationsOf } from '../effects/operations.ts';
import { type Command, resolveFrom, type Script, type ScriptReader } from './scripts.ts';

const interpreter = /^(?:node|tsx|ts-node|vite-node|jiti|zx|bun|deno|python[\d.]*)$/;
const programFile = /\.(?:[cm]?[jt]s|py)$/;
const endings = ['.ts', '.js', '.mts', '.mjs', '.cjs', '/index.ts', '/index.js'];
const takesModule = /^(?:-r|--require|--import|--loader)$/;
/** The calls by which a program applies the migrations of Drizzle, Knex, Kysely, TypeORM, Umzug or Alembic. */
const migrates =
  /^[^/#*\n]*(?:['"]drizzle-orm\/[\w/-]+\/migrator['"]|\.migrate\.latest\(|\.migrateToLatest\(|\.runMigrations\(|\bumzug\.up\(|\bcommand\.upgrade\()/m;
const maxProgramChars = 200_000;
const startsProcess =
  /^(?:\$|(?:exec|execFile|spawn|execa|execaCommand)(?:Sync|Async)?|run|sh|system|call|check_call|check_output|Popen)$/;
const isText = (token?: CodeToken): boolean => token?.type === 'string' || token?.type === 'template';

/** The command lines in calls such as `execSync('a b')`, `spawn('a', ['b'])` and `` $`a b` ``. */
export function commandLinesIn(tokens: CodeToken[]): string[] {
  return tokens.flatMap(({ type, text }, at) => {
    if (type !== 'name' || !startsProcess.test(text)) return [];
    const words: string[] = [];
    for (const token of tokens.slice(at + 1, at + 60)) {
      if (isText(token)) words.push(token.text);
      else if (!['(', '[', ',', '\n'].includes(token.text)) break;
    }
    return words.length > 0 ? words.join(' ') : [];
  });
}

/** The JavaScript or Python file that the command starts, from the command's folder. Its ending may be left out. */
export function programOf({ words, path, folder }: Command, reader: ScriptReader): string | undefined {
  // Tests hold dangerous commands as data.
  if (words.includes('--test') || words[1] === 'test') return undefined;
  if (words[0] === 'node' && /^(?:-c|--check)$/.test(words[1] ?? '')) return undefined;
  if (!interpreter.test(words[0] ?? '')) return programFile.test(path) ? path : undefined;
  const operands = words.filter(
    (word, at) => at > 0 && !word.startsWith('-') && !takesModule.test(words[at - 1] ?? ''),
  );
  const [first] = operands.filter((word) => word !== 'run');
  return (
    operands.find((word) => programFile.test(word)) ??
    (first === undefined ? [] : endings)
      .map((ending) => `${first}${ending}`)
      .find((name) => reader.read(resolveFrom(folder, name)) !== undefined)
  );
}

/** The shell code in a JavaScript or Python program that the command starts. Its imports are not followed. */
export function scriptsInProgram(command: Command, reader: ScriptReader): Script[] {
  const { words, folder } = command;
  const [program = ''] = words;
  const name = programOf(command, reader);
  const inline = interpreter.test(program)
    ? words.find((_, at) => /^(?:-[ec]|--eval)$/.test(words[at - 1] ?? ''))
    : undefined;
  const file = name ? resolveFrom(folder, name) : '';
  const code = inline ?? (name ? reader.read(file) : undefined);
  if (code === undefined || code.length > maxProgramChars) return [];
  const language = file.endsWith('.py') || program.startsWith('python') ? 'python' : 'javascript';
  return commandLinesIn(tokenize(code, language)).map((text) => ({ text, folder, file: file || program }));
}

export interface HarmfulCommand {
  command: Command;
  operation: Operation;
}

/** `command` is one of an expansion's, so package scripts and targets have been followed already. */
export function operationsBy(command: Command, reader: ScriptReader, depth = 0): HarmfulCommand[] {
  const { words, path, folder, variables } = command;
  const read = (file: string): string | undefined => reader.read(resolveFrom(folder, file));
  const own = operationsOf([path, ...words.slice(1)], { variables, read });
  const program = own.length === 0 ? programOf(command, reader) : undefined;
  if (program) own.push(...operationsOf([program]));
  if (program && own.length === 0 && migrates.test(read(program) ?? ''))
    own.push({ domain: 'database', action: 'change', target: 'a database' });
  if (own.length > 0 || depth > 2) return own.map((operation) => ({ command, operation }));
  return scriptsInProgram(command, reader)
    .flatMap(({ text }) => reader.expand(text, folder).commands)
    .flatMap((inner) => operationsBy(inner, reader, depth + 1));
}

/** What a JavaScript or Python file does through the commands that it starts, whoever loads it. */
export function operationsInFile(path: string, folder: string, reader: ScriptReader): Operation[] {
  const program = path.endsWith('.py') ? 'python' : 'node';
  return operationsBy({ words: [program, path], path: program, folder }, reader).map(({ operation }) => operation);
}

const deeds: Record<Operation['domain'], string> = {
  database: 'changes a database',
  containers: 'removes containers or their data',
  cloud: 'changes something in the cloud',
  publishing: 'deploys or publishes',
};

/** In words that follow "it". */
export const describeOperation = ({ domain }: Operation): string => deeds[domain];
