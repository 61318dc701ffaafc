/** From a word of the syntax tree to the arguments that it becomes. */
import type { Word, WordPart } from 'unbash';
import { spend } from '../../analysis.ts';
import { limits } from '../../limits.ts';
import { childOf, parentOf } from '../../paths.ts';
import { asGlob, isKnown, type Source, STAR, sourcesOf, UNKNOWN, unknown, type Value } from '../../value.ts';
import { CLOSE, COMMA, expandBraces, OPEN } from './braces.ts';
import { expandParameter } from './parameters.ts';
import { type BashState, lookUp, unsetValue } from './state.ts';
import { runSubstitutionsIn, substitute, substituteProcess } from './substitute.ts';

/** Marks that exist only while a word is expanded: an unquoted `~`, the end of a field, and a pair of quotes. */
const TILDE = '\x11';
const BREAK = '\x12';
const QUOTES = '\x13';

interface Expansion {
  shell: BashState;
  /** False where the shell neither splits nor globs, as in an assignment. */
  splits: boolean;
  from: { sources: readonly Source[] }[];
}

function unquoted(raw: string, inBraces: boolean): string {
  return raw.replace(/\\([\s\S])|[~{,}*?]/g, (char, escaped: string | undefined) => {
    if (escaped !== undefined) return escaped === '\n' ? '' : escaped;
    if (char === '~') return TILDE;
    return inBraces ? (char === '{' ? OPEN : char === ',' ? COMMA : char === '}' ? CLOSE : asGlob(char)) : char;
  });
}

function insert(items: readonly Value[], quoted: boolean, { shell, splits, from }: Expansion, glue = BREAK): string {
  const size = items.reduce((sum, item) => sum + item.text.length + 8 * item.sources.length + 8, 0);
  spend(shell.analysis, size >> 6);
  from.push({ sources: sourcesOf(items) });
  const text = items.map((item) => item.text).join(splits ? glue : ' ');
  if (quoted || !splits) return text;
  const separators = lookUp(shell, 'IFS')?.[0]?.text ?? '';
  let split = asGlob(text);
  for (const separator of separators.slice(0, 8)) if (separator !== UNKNOWN) split = split.replaceAll(separator, BREAK);
  return split;
}

function partText(part: WordPart, quoted: boolean, expansion: Expansion, inBraces = false): string {
  const { shell, splits } = expansion;
  switch (part.type) {
    case 'Literal':
      return quoted ? part.value : unquoted(part.text, inBraces);
    case 'SingleQuoted':
      return QUOTES + part.value;
    case 'AnsiCQuoted':
      return QUOTES + part.value.replace(/[\0-\x04\x0e-\x13]/g, '\ufffd');
    case 'DoubleQuoted':
    case 'LocaleString': {
      const text = part.parts.map((inner) => partText(inner, true, expansion)).join('');
      // "$@" with no items gives no word at all.
      return text === '' && part.text.includes('@') ? '' : QUOTES + text;
    }
    case 'Glob':
      return splits ? asGlob(part.value) : part.value;
    case 'ExtendedGlob':
      // `!(a|b)` is treated as `*`, since it still matches nearly all of a folder.
      return part.operator === '!' ? STAR : unquoted(`{${part.pattern.replaceAll('|', ',')},${UNKNOWN}}`, true);
    case 'BraceExpansion': {
      const inner = part.parts?.map((each) => partText(each, false, expansion, splits)).join('');
      if (inner === undefined) return unquoted(part.text, splits);
      return splits ? OPEN + inner + CLOSE : `{${inner}}`;
    }
    case 'SimpleExpansion': {
      const name = part.text.slice(1);
      const items = lookUp(shell, name) ?? unsetValue(shell, name);
      return insert(
        name === '@' || name === '*' ? items : items.slice(0, 1),
        quoted,
        expansion,
        name === '*' && quoted ? ' ' : BREAK,
      );
    }
    case 'ParameterExpansion':
      return insert(
        expandParameter(part, shell, expandText),
        quoted,
        expansion,
        quoted && part.index?.text === '*' ? ' ' : BREAK,
      );
    case 'CommandExpansion':
      return insert([substitute(part.script, shell)], quoted, expansion);
    case 'ProcessSubstitution':
      return substituteProcess(part, shell);
    case 'ArithmeticExpansion':
      runSubstitutionsIn(part, shell);
      return UNKNOWN;
  }
}

function finish(marked: string, shell: BashState): string {
  const text = marked.includes(TILDE)
    ? marked.replace(
        /^(\w+=)?\x11([\w.+-]*)(?=\/|$)/,
        (_, assigned = '', user: string) => assigned + homeOf(user, shell),
      )
    : marked;
  return text.replaceAll(TILDE, '~').replaceAll(QUOTES, '');
}

function homeOf(user: string, shell: BashState): string {
  const variable = user === '' ? 'HOME' : user === '+' ? 'PWD' : user === '-' ? 'OLDPWD' : undefined;
  if (variable) return lookUp(shell, variable)?.[0]?.text ?? UNKNOWN;
  const { home } = shell.analysis.system;
  if (home.endsWith(`/${user}`) || user === shell.analysis.system.variable('USER')) return home;
  return user === 'root' ? '/root' : childOf(home === '/root' ? '/home' : parentOf(home), user);
}

function expand(parts: readonly WordPart[] | string, shell: BashState, splits: boolean, quoted = false): Value {
  const expansion: Expansion = { shell, splits, from: [] };
  const own = (text: string): void => void (isKnown(text) || expansion.from.push({ sources: shell.codeSources }));
  if (typeof parts === 'string') own(parts);
  else if (shell.codeSources.length > 0) for (const part of parts) own(part.text);
  const text =
    typeof parts === 'string'
      ? unquoted(parts, false)
      : parts.map((part) => partText(part, quoted, expansion)).join('');
  if (text.length <= limits.length) return { text, sources: sourcesOf(expansion.from) };
  shell.analysis.limit ??= `a word expands to more than ${limits.length} characters`;
  return unknown(sourcesOf(expansion.from));
}

/** Expands an argument, which may become any number of words. */
export function expandWord(word: Word, shell: BashState): Value[] {
  spend(shell.analysis, 1);
  if (!word.parts && !word.text.includes('~') && isKnown(word.text)) return [{ text: word.value, sources: [] }];
  const { text, sources } = expand(word.parts ?? word.text, shell, true);
  const fields = (text.includes(OPEN) ? expandBraces(text, shell.analysis) : [text]).flatMap((each) =>
    each.split(BREAK),
  );
  spend(shell.analysis, 3 + fields.length);
  return fields.filter(Boolean).map((field) => ({ text: finish(field, shell), sources }));
}

/** Expands a word that is neither split nor globbed, such as an assignment's value. */
export function expandText(word: Word, shell: BashState): Value {
  spend(shell.analysis, 1);
  const { text, sources } = expand(word.parts ?? word.text, shell, false);
  return { text: finish(text, shell), sources };
}

/** The body of a here-document. */
export const expandParts = (parts: readonly WordPart[], shell: BashState): Value => expand(parts, shell, false, true);
