/** Splits a script into tokens, just well enough that strings and comments are never taken for code. */
import { UNKNOWN } from '../value.ts';

export type Language = 'javascript' | 'python' | 'ruby' | 'perl' | 'php';

export interface CodeToken {
  /** A `template` has code between its `${` and `}`; a `command` is a string in backticks that a shell runs. */
  type: 'name' | 'string' | 'template' | 'command' | 'mark';
  text: string;
}

const escapes: Record<string, string> = { n: '\n', t: '\t', '\n': '' };

function stringToken(prefix: string, quote: string, body: string, language: Language): CodeToken {
  const text = /r/i.test(prefix)
    ? body
    : body.replace(/\\(x[\da-f]{2}|[\s\S])/gi, (_, code: string) =>
        code.length > 1
          ? String.fromCharCode(Math.max(Number.parseInt(code.slice(1), 16), 32))
          : (escapes[code] ?? code),
      );
  if (quote === '`') return { type: language === 'javascript' ? 'template' : 'command', text };
  if (/f/i.test(prefix)) return { type: 'template', text: text.replace(/\{([^{}]*)\}/g, '${$1}') };
  if (quote !== '"' || language === 'javascript' || language === 'python') return { type: 'string', text };
  return {
    type: 'template',
    text:
      language === 'ruby'
        ? text.replaceAll('#{', '${')
        : text.replace(/\$\w+(\{\w+\})?/g, (name) => `\${${name.replace(/\{(\w+)\}/, '["$1"]')}}`),
  };
}

function endOfString(code: string, start: number, quote: string): number {
  let at = start;
  while (at < code.length && !code.startsWith(quote, at)) at += code[at] === '\\' ? 2 : 1;
  return at;
}

export function tokenize(code: string, language: Language): CodeToken[] {
  const comment = language === 'javascript' ? /\/\/.*|\/\*[\s\S]*?(\*\/|$)/y : /#.*/y;
  const opening = language === 'python' ? /([rbfu]{0,2})("""|'''|["'])/iy : /()(["'`])/y;
  const pattern = /\/(?:[^/\\\n]|\\.){1,200}\//y;
  const word = /[\w$]+|::|->|\?\.|[=!<>]=+|=>|[^ \t\r]/y;
  const tokens: CodeToken[] = [];
  let at = 0;
  const take = (expression: RegExp): RegExpExecArray | null => {
    expression.lastIndex = at;
    const match = expression.exec(code);
    if (match) at = expression.lastIndex;
    return match;
  };
  while (at < code.length) {
    if (take(comment)) continue;
    const [, prefix = '', quote] = take(opening) ?? [];
    const previous = tokens.at(-1);
    if (quote) {
      const end = endOfString(code, at, quote);
      tokens.push(stringToken(prefix, quote, code.slice(at, end), language));
      at = end + quote.length;
    } else if (language !== 'python' && previous?.type === 'mark' && '(,=~'.includes(previous.text) && take(pattern))
      tokens.push({ type: 'string', text: UNKNOWN });
    else {
      const text = take(word)?.[0];
      if (text) tokens.push({ type: /^[\w$]/.test(text) ? 'name' : 'mark', text });
      else at++;
    }
  }
  return tokens;
}
