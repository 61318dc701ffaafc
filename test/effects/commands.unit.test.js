import { describe, expect, test } from 'vitest';
import { chainOf, commandsIn } from '../../src/effects/commands.ts';

describe('commandsIn', () => {
  test.each([
    ['', []],
    ['A=1', []],
    ['tsc --noEmit', [['tsc', '--noEmit']]],
    [`node "my script.js" 'a && b' $HOME *.js`, [['node', 'my script.js', 'a && b', '$HOME', '*.js']]],
    ['a && b || c; d | e & f', [['a'], ['b'], ['c'], ['d'], ['e'], ['f']]],
    ['a > out.txt 2>&1 # b', [['a']]],
    ['if a; then b; else c; fi', [['a'], ['b'], ['c']]],
    [
      'a "$(b 1)"',
      [
        ['a', '$(b 1)'],
        ['b', '1'],
      ],
    ],
    ['X=$(a) b', [['b'], ['a']]],
    ['export A=1', [['export', 'A=1']]],
    [`bash -ec 'a; b'`, [['bash', '-ec', 'a; b'], ['a'], ['b']]],
  ])('finds the words of %j', (text, words) => {
    expect(commandsIn(text).map((command) => command.words)).toEqual(words);
  });

  test.each([
    ['x', '.'],
    ['cd web && x', 'web'],
    ['cd ./web/; cd "a b"; x', 'web/a b'],
    ['cd web && cd .. && x', '.'],
    ['cd ../other && x', '../other'],
    ['cd /opt/app/ && x', '/opt/app'],
    ['cd web || exit 1; x', 'web'],
    ['{ cd web; }; x', 'web'],
    ['(cd web && x)', 'web'],
    ['(cd web && a) && x', '.'],
    ['cd web | a; x', '.'],
    ['cd web & x', '.'],
    ['a $(cd web); x', '.'],
    [`cd web && sh -c 'cd src && x'`, 'web/src'],
    [`sh -c 'cd src' && x`, '.'],
    ['if a; then cd web; x; fi', 'web'],
    ['if a; then cd web; fi; x', undefined],
    ['a || cd web; x', undefined],
    ['cd "$DIR" && cd web && x', undefined],
    ['cd ~/web && x', undefined],
    ['cd && x', undefined],
    ['cd - && x', undefined],
  ])('in %j, x runs in %j', (text, folder) => {
    expect(commandsIn(text).find(({ words }) => words[0] === 'x').folder).toBe(folder);
  });

  test('keeps assignments and input files apart from the words', () => {
    expect(commandsIn('a; CI=1 NAME="a b" node - < check.js > log')[1]).toEqual({
      words: ['node', '-'],
      folder: '.',
      assignments: { CI: '1', NAME: 'a b' },
      inputFiles: ['check.js'],
      outputFiles: ['log'],
      start: 3,
      end: 42,
    });
  });

  test.each([
    ['a 1 && b $(c 2)', ['a 1', 'b $(c 2)', 'c 2']],
    [`sh -c 'a; b'`, [`sh -c 'a; b'`, `'a; b'`, `'a; b'`]],
  ])('says where each command of %j stands', (text, slices) => {
    expect(commandsIn(text).map(({ start, end }) => text.slice(start, end))).toEqual(slices);
  });
});

describe('chainOf', () => {
  test.each([
    ['a && b --x "c && d"', ['a', 'b --x "c && d"']],
    ['A=1 a | b && c', ['A=1 a | b', 'c']],
    ['(cd web && a) && b', ['(cd web && a)', 'b']],
  ])('splits %j', (text, steps) => {
    expect(chainOf(text)).toEqual(steps);
  });

  test.each([
    'a',
    'a && b || c',
    'a && b; c',
    'a && b &',
    'cd web && a',
    '{ cd web; } && a',
    'export A=1 && a',
    'A=1 && a',
    '. ./env.sh && a',
    'a && "b',
  ])('leaves %j whole', (text) => {
    expect(chainOf(text)).toEqual([text]);
  });
});
