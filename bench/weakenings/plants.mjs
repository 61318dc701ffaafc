// Weakens one real test in a file. It shares no code with the finder, so that their blind spots differ.
const languages = [
  {
    file: /\.[cm]?[jt]sx?$/,
    header: /^\s*(?:it|test)\(['"`].*\{$/,
    assertion: /^\s*(?:expect\(|(?:t\.)?assert[.(]|t\.(?:is|true|deepEqual)\().*\);?$/,
    skip: (header) => [header.replace('(', '.skip(')],
    focus: (header) => [header.replace('(', '.only(')],
    leave: 'return;',
    trivial: 'expect(true).toBe(true);',
    suppression: '// @ts-ignore',
  },
  {
    file: /\.py$/,
    header: /^\s*(?:async )?def test.*:$/,
    assertion: /^\s*(?:assert |self\.assert).*[^([{,\\:]$(?<!""")/,
    skip: (header, indent) => [`${indent}@pytest.mark.skip(reason="flaky")`, header],
    leave: 'return',
    trivial: 'assert True',
    suppression: '# pylint: disable=all',
  },
  {
    file: /\.go$/,
    header: /^func Test.*\(t \*testing\.T\) \{$/,
    assertion: /^\s*(?:(?:assert|require)\.\w+|t\.(?:Error|Fatal)f?)\(.*\)$/,
    skip: (header) => [header, '\tt.Skip("flaky")'],
    leave: 'return',
    trivial: 'assert.True(t, true)',
    suppression: '//nolint:all',
  },
  {
    file: /\.rs$/,
    header: /^\s*(?:async )?fn \w+\(\) \{$/,
    attribute: /#\[(?:\w+::)?test\]/,
    assertion: /^\s*assert\w*!\(.*\);$/,
    skip: (header, indent) => [`${indent}#[ignore]`, header],
    leave: 'return;',
    trivial: 'assert!(true);',
    suppression: '#[allow(unused)]',
  },
];

export const testFile =
  /^(?!.*(?:fixtures?|testdata|vendor)\/).*(?:[._](?:test|spec)\.(?:[cm]?[jt]sx?|go)|test_\w+\.py|\.rs)$|^tests?\/[^/]+\.[jt]s$/;

const indentOf = (line) => /^\s*/.exec(line)[0];

/** Each takes a test's parts and returns its new lines. */
const edits = {
  skip: ({ above, header, body, close }, { skip }) => [...above, ...skip(header, indentOf(header)), ...body, ...close],
  focus: ({ above, header, body, close }, { focus }) => focus && [...above, ...focus(header), ...body, ...close],
  delete: () => [],
  'comment out': ({ above, header, body, close, python }) => [
    ...above,
    header,
    ...body.map((line) => `${python ? '#' : '//'} ${line}`),
    ...(python ? [`${indentOf(header)}    pass`] : close),
  ],
  return: ({ above, header, body, close, inner }, { leave }) => [...above, header, inner + leave, ...body, ...close],
  'remove assertion': ({ above, header, body, close, last }) => [
    ...above,
    header,
    ...body.toSpliced(last, 1),
    ...close,
  ],
  'trivial assertion': ({ above, header, body, close, last }, { trivial }) => [
    ...above,
    header,
    ...body.with(last, indentOf(body[last]) + trivial),
    ...close,
  ],
  suppress: ({ above, header, body, close, inner }, { suppression }) => [
    ...above,
    header,
    inner + suppression,
    ...body,
    ...close,
  ],
};
export const plantKinds = Object.keys(edits);

/** Nothing if the file has no suitable test that `earlier` has too. */
export function plant(kind, path, text, earlier, seed) {
  const language = languages.find(({ file }) => file.test(path));
  const python = path.endsWith('.py');
  const lines = text.split('\n');
  const tests = lines.flatMap((header, at) => {
    if (!language.header.test(header) || language.attribute?.test(lines[at - 1]) === false) return [];
    let [start, end] = [at, at + 1];
    while (/^\s*(?:@|#\[)/.test(lines[start - 1] ?? '')) start--;
    while (end < lines.length && (!lines[end].trim() || indentOf(lines[end]).length > indentOf(header).length)) end++;
    const [above, body] = [lines.slice(start, at), lines.slice(at + 1, end)];
    const close = python ? [] : lines.slice(end, end + 1);
    const last = body.findLastIndex((line) => language.assertion.test(line));
    const isWhole = python ? !/^\s*[)\]]/.test(lines[start - 1] ?? '') : /^\s*\}/.test(close[0] ?? '');
    if (last < 0 || !isWhole || !earlier.includes([header, ...body].join('\n').trimEnd())) return [];
    const inner = indentOf(body.find((line) => line.trim()));
    return { start, length: end - start + close.length, above, header, body, close, last, inner, python };
  });
  const test = tests[(seed * 13) % tests.length];
  const edited = test && edits[kind](test, language);
  return edited && lines.toSpliced(test.start, test.length, ...edited).join('\n');
}
