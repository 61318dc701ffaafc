/** Code that a file only quotes, as the text of a fixture or in a comment. It does not run. */

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'g');
const string = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'/;
const comment = /\/\/.*|\/\*[\s\S]*?\*\//;
const textBlock = /"""[\s\S]*?"""|'''[\s\S]*?'''/;
const interpolation = /(?<!\\)\$\{(?:[^{}]|\{[^{}]*\})*\}/g;
const template = new RegExp(
  String.raw`\x60(?:\\[\s\S]|${interpolation.source}|(?!${interpolation.source})[^\x60\\])*\x60`,
);
/** A quote in one of these opens no string. */
const regularExpression = /\/(?<=(?:[=(,:[!&|?>]|return)\s{0,20}\/)(?:\\.|\[(?:\\.|[^\]\n\\])*\]|[^/\n\\[])+\//;

/** By the ends of file names: all in which a quote or a slash has no meaning of its own. */
const literals: [RegExp, RegExp][] = [
  [/\.[cm]?[jt]sx?$/, anyOf(comment, regularExpression, string, template)],
  [/\.py$/, anyOf(/#.*/, textBlock, string)],
  [/\.go$/, anyOf(comment, string, /`[^`]*`/)],
  [/\.(?:java|kt|groovy)$/, anyOf(comment, textBlock, string)],
];

/** An import, a declaration or a call on a string. SQL and shell commands have none of them. */
const looksLikeCode =
  /\bimport (?:[^;\n]*["']|\(|[\w.]+;?(?:$|\\n|["'`]))|\bfrom (?:\\?["']|[\w.]+ import )|\b(?:const|let|var) \w+ =|\w := |\bprocess\.env\.|\bos\.environ\b|^.[\w.]+\(.*\);?.$|\bawait \w|\b(?:def|func) \w*\(|(?:\b(?:require|import|fetch|connect|exec\w*|spawn\w*)|\.[a-zA-Z]\w*)\(\\?["']/m;

export function withoutQuotedCode(code: string, path: string): string {
  const literal = literals.find(([name]) => name.test(path))?.[1];
  if (!literal) return code;
  return code.replace(literal, (text) => {
    const isTemplate = text.startsWith('`');
    if (!looksLikeCode.test(isTemplate ? text.replace(interpolation, '') : text)) return text;
    return /^[/#]/.test(text) ? '' : `\`${(isTemplate && text.match(interpolation)?.join('')) || ''}\``;
  });
}

/** Without comments and docstrings, and with the lines of other texts moved in, so that none looks like a statement. */
export function withoutProse(code: string, path: string): string {
  const literal = literals.find(([name]) => name.test(path))?.[1];
  if (!literal) return code;
  return code.replace(literal, (text, at: number) => {
    const isDocstring = /^(?:"""|''')/.test(text) && /(?:^|:\s*\n)\s*$/.test(code.slice(Math.max(at - 40, 0), at));
    return isDocstring || /^(?:#|\/[/*])/.test(text) ? '' : text.replaceAll('\n', `\n${' '.repeat(12)}`);
  });
}
