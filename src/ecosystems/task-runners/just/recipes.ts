/** The commands that just runs for a recipe. */
import { posix } from 'node:path';
import {
  type Read,
  type TaskFile,
  type TaskFileReader,
  type TaskLine,
  type Variables,
  withRelativePaths,
} from '../task-file.ts';
import { filled, type Lookup, takeExpression, takeList, takeValue } from './expressions.ts';
import { parseJustfile, type Recipe } from './justfile.ts';

const maxCalls = 500;

/** Takes the recipe's arguments from the start of `words`. */
function takeArguments({ parameters }: Recipe, words: string[], outer: Lookup): { args: Variables; lacksOne: boolean } {
  const values: Variables = new Map();
  let lacksOne = false;
  const tokens = parameters.filter((token) => token !== '$');
  while (tokens.length > 0) {
    const count = tokens[0] === '*' || tokens[0] === '+' ? tokens.shift() : undefined;
    const name = tokens.shift() ?? '';
    const hasDefault = tokens[0] === '=' && tokens.shift();
    const usual = hasDefault ? takeValue(tokens, (key) => values.get(key) ?? outer(key)) : '';
    const given = words.splice(0, count ? words.length : 1);
    values.set(name, given.length > 0 ? given.join(' ') : usual);
    lacksOne ||= given.length === 0 && !hasDefault && count !== '*';
  }
  return { args: values, lacksOne };
}

/** A recipe with a shebang is one program. Of one in another language, only its interpreter is known. */
function textsOf({ body, attributes }: Recipe, lookup: Lookup, args: Variables): string[] {
  const positional = [...args.values()].map((value) => value && ` ${value}`).join('');
  const lines = body.map((line) => filled(line, lookup).replace(' "$@"', () => positional));
  const [isScript, interpreter = 'sh'] = /\bscript\b(?:\(["']([^"']*))?/.exec(attributes) ?? [];
  const [shebang = '', ...rest] = isScript ? [`#!${interpreter}`, ...lines] : lines;
  if (!shebang.startsWith('#!')) return lines;
  return [/\b(?:ba|da|z)?sh\b/.test(shebang) ? [shebang, ...rest].join('\n') : shebang.slice(2)];
}

export const readJustfile: TaskFileReader = (file, read, given) => readRecipes(file, read, given);

/** `home` is the folder of a module, from which its recipes find theirs. */
function readRecipes(file: string, read: Read, given: Variables, home?: string): TaskFile {
  const { recipes, variables, exported, aliases, modules, folder: usualFolder } = parseJustfile(file, read);
  const values = new Map(given);
  const global: Lookup = (name) => {
    const tokens = variables.get(name);
    // Once it is taken out, a variable cannot refer to itself.
    if (tokens && variables.delete(name) && !given.has(name)) values.set(name, takeExpression(tokens, global));
    return values.get(name);
  };

  function inModule(paths: string[], words: string[]): TaskLine[] {
    const path = paths.find((each) => each !== file && read(each) !== undefined);
    return path ? readRecipes(path, read, new Map(), posix.dirname(path)).linesOf(words) : [];
  }

  /** Takes one call of a recipe from the start of `words`. */
  function takeCall(words: string[], seen: Set<string>): TaskLine[] {
    const called = words.shift() ?? '';
    const [name = '', ...inner] = (aliases.get(called) ?? called).split('::');
    const [module, recipe] = [modules.get(name), recipes.get(name)];
    if (module) return inModule(module, [...inner, ...words.splice(0)]);
    if (!recipe) return [];
    const { args, lacksOne } = takeArguments(recipe, words, global);
    const call = [name, ...args.values()].join(' ');
    if (seen.has(call) || seen.size > maxCalls) return [];
    seen.add(call);

    const lookup: Lookup = (key) => args.get(key) ?? global(key);
    const folder = /working-directory\W+([\w./-]+)/.exec(recipe.attributes)?.[1] ?? usualFolder;
    const own = textsOf(recipe, lookup, args).map((text) => ({
      name,
      text: withRelativePaths(text.replace(/^[@-]+/, '').trim()),
      folder: home ? posix.join(home, folder ?? '.') : folder,
      environment: new Map(exported.map((each) => [each, global(each) ?? ''])),
      mayFail: /^@?-/.test(text),
    }));
    // The recipe's own lines have their place at `&&`, or else after all that it depends on.
    const tokens = recipe.dependencies.includes('&&') ? [...recipe.dependencies] : [...recipe.dependencies, '&&'];
    const lines: TaskLine[] = [];
    for (let token = tokens.shift(); token; token = tokens.shift()) {
      if (token === '&&') lines.push(...own);
      else if (token === '(') lines.push(...takeCall([tokens.shift() ?? '', ...takeList(tokens, lookup)], seen));
      else lines.push(...takeCall([token], seen));
    }
    const needsInput = lacksOne || /[[,] ?confirm\b/.test(recipe.attributes);
    return needsInput ? lines.map((line) => ({ ...line, needsInput })) : lines;
  }

  function linesOf(asked: string[]): TaskLine[] {
    const words = asked.length > 0 ? [...asked] : [...recipes.keys()].slice(0, 1);
    const [lines, seen]: [TaskLine[], Set<string>] = [[], new Set()];
    while (words.length > 0) lines.push(...takeCall(words, seen));
    return lines;
  }
  return { names: [...recipes.keys()], linesOf };
}
