/** Reads the variables and the recipes of a justfile, and of the files that it imports. */
import { posix } from 'node:path';
import type { Read } from '../task-file.ts';
import { family, system, tokensOf } from './expressions.ts';

export interface Recipe {
  /** The tokens before the colon and after it. */
  parameters: string[];
  dependencies: string[];
  body: string[];
  attributes: string;
}

export interface Justfile {
  recipes: Map<string, Recipe>;
  /** The tokens of each variable's expression. */
  variables: Map<string, string[]>;
  exported: string[];
  aliases: Map<string, string>;
  /** The file of each module, or those that it may be. */
  modules: Map<string, string[]>;
  /** Where its recipes run. */
  folder?: string;
}

/** A line at the margin, with the indented and the empty ones below it, and with the end of a bracket that it opens. */
const item = /^\S.*(?:\n(?:[ \t})].*|$))*/gm;

function isForThisSystem(attributes: string): boolean {
  const systems: string[] = attributes.match(/(?<=[[,] ?)(?:linux|macos|unix|windows|openbsd)\b/g) ?? [];
  return systems.length === 0 || systems.includes(system) || systems.includes(family);
}

function withoutComment(tokens: string[]): string[] {
  return tokens.includes('#') ? tokens.slice(0, tokens.indexOf('#')) : tokens;
}

export function parseJustfile(file: string, read: Read): Justfile {
  const justfile: Justfile = {
    recipes: new Map(),
    variables: new Map(),
    exported: [],
    aliases: new Map(),
    modules: new Map(),
  };
  const files = new Set([file]);
  for (const path of files) {
    const beside = (name: string): string => posix.join(path, '..', name);
    let attributes = '';
    for (const [text] of (read(path) ?? '')
      .replace(/\r/g, '')
      .replace(/ *\\\n\s*/g, ' ')
      .matchAll(item)) {
      const [head = '', ...body] = text.split('\n');
      if (head.startsWith('[')) attributes += head;
      if (/^[[#]/.test(head)) continue;
      const [, keyword, name = '', value] = /^(?:(\w+) +)?([\w-]+) *:=(.*)/s.exec(text) ?? [];
      const [, imported] = /^import\?? +["'](.*)["']/.exec(head) ?? [];
      const [, module, source] = /^mod\?? +([\w-]+)(?: +["'](.*)["'])?\s*$/.exec(head) ?? [];
      const tokens = withoutComment(tokensOf(head.replace(/^@/, '')));
      const colon = tokens.indexOf(':');
      if (value !== undefined) {
        const expression = value.split('\n').flatMap((line) => withoutComment(tokensOf(line)));
        if (keyword === 'export') justfile.exported.push(name);
        if (keyword === 'alias') justfile.aliases.set(name, expression.join(''));
        else if (keyword !== 'set') justfile.variables.set(name, expression);
        else if (name === 'working-directory') justfile.folder = expression[0]?.slice(1, -1);
      } else if (imported) files.add(beside(imported));
      else if (module) {
        const folder = source ?? module;
        justfile.modules.set(
          module,
          [`${folder}/mod.just`, `${folder}/justfile`, source ?? `${module}.just`].map(beside),
        );
      } else if (colon > 0 && isForThisSystem(attributes))
        justfile.recipes.set(tokens[0] as string, {
          parameters: tokens.slice(1, colon),
          dependencies: tokens.slice(colon + 1),
          body: body.map((line) => line.trim()).filter(Boolean),
          attributes,
        });
      attributes = '';
    }
  }
  return justfile;
}
