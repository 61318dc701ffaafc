// The commands in these tests are data: nothing runs them.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse } from '../../src/effects/analyse.ts';

const runs = { numRuns: Number(process.env.FUZZ_RUNS ?? 1000), seed: Number(process.env.FUZZ_SEED ?? 7) };

const system = {
  home: '/home/dev',
  variable: () => undefined,
  entries: () => ['a'],
  linkTarget: () => undefined,
  isFolder: (path) => path === '/app',
  protectedFilesNamed: () => [],
  isAgent: () => false,
};

const pieces = [
  ...'( ) { } [ ] @( @{ $( ${ " \' ` @" "@ @\' \'@ <# #> # ; | || & && , . .. :: = += > >> 2>&1 < ^ % %% ! ? : * \\ / ~ -- --%'.split(
    ' ',
  ),
  ...'if else foreach for in do while switch try catch function param class return iex rm gci gc cd iwr cmd pwsh bash set call rd'.split(
    ' ',
  ),
  ...'$a $_ $env:A $null @a %A% %a -Recurse -c /c /s -f -join -split + 1 a [char] [IO.File] .Delete( .Replace( constructor'.split(
    ' ',
  ),
  ...[' ', ' ', ' ', '\n', '\r\n', '\0', '\x01', '“', '–'],
];
const soup = fc
  .array(fc.tuple(fc.constantFrom(...pieces), fc.constantFrom('', ' ')), { maxLength: 30, size: 'max' })
  .map((parts) => parts.flat().join(''));
const resets = ({ effects }) => effects.some(({ action }) => action === 'hard-reset');

test.each(['powershell', 'cmd', 'bash'])(
  'no text in %s makes the analysis fail, or hides the line before it',
  (dialect) =>
    fc.assert(
      fc.asyncProperty(soup, async (text) => {
        expect(resets(await analyse(`git reset --hard\necho a\n${text}`, dialect, '/app', system))).toBe(true);
      }),
      runs,
    ),
);

const quote = (code) => `'${code.replaceAll("'", "''")}'`;
const wrappers = [
  (code) => `if ($a -eq 1) { ${code} } else { 1 }`,
  (code) => `try { 1 } catch [IO.IOException] {\n${code}\n}`,
  (code) => `1, 2 | ForEach-Object { ${code} }`,
  (code) => `& { ${code} } 2>$null`,
  (code) => `$x = @{ a = $(${code}) }`,
  (code) => `do { ${code} } until ($true)`,
  (code) => `<# note #> echo 'a;b' # note\n${code}`,
  (code) => `iex ${quote(code)}`,
  (code) => `pwsh -nop -c ${quote(code)}`,
  (code) => `cmd /c powershell -e ${Buffer.from(code, 'utf16le').toString('base64')}`,
];

test('PowerShell that wraps a command has its effect, and none once it is only quoted', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...wrappers), { maxLength: 5 }), async (chosen) => {
      const code = chosen.reduce((inner, wrap) => wrap(inner), 'git reset --hard');
      const result = await analyse(code, 'powershell', '/app', system);
      expect([resets(result), result.limit]).toEqual([true, undefined]);
      expect(resets(await analyse(`echo ${quote(code)}`, 'powershell', '/app', system))).toBe(false);
    }),
    { ...runs, numRuns: runs.numRuns / 5 },
  ));

test.each([
  ['powershell', '('.repeat(50_000)],
  ['powershell', `$a = 'xx'; ${'$a = $a, $a; '.repeat(60)}`],
  ['powershell', `$a = 'iex $a; iex $a'; iex $a`],
  ['powershell', `1${' + 1'.repeat(100_000)}`],
  ['powershell', 'a'.repeat(2_000_000)],
  ['cmd', '('.repeat(50_000)],
  ['cmd', `${'for %a in (1 2 3 4 5 6 7 8 9) do '.repeat(12)}echo a`],
])('%s that is too much work ends at a limit (%#)', async (dialect, command) => {
  expect((await analyse(command, dialect, '/app', system)).limit).toBeDefined();
});
