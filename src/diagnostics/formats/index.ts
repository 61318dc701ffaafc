import type { OutputFormat } from '../output-reader.ts';
import { astroCheck } from './astro-check.ts';
import { ava } from './ava.ts';
import { biome } from './biome.ts';
import { black } from './black.ts';
import { bunTest } from './bun-test.ts';
import { cargo } from './cargo.ts';
import { cargoTest } from './cargo-test.ts';
import { deno } from './deno.ts';
import { denoTest } from './deno-test.ts';
import { dotnet } from './dotnet.ts';
import { dotnetTest } from './dotnet-test.ts';
import { eslint } from './eslint.ts';
import { foundErrors } from './found-errors.ts';
import { gcc } from './gcc.ts';
import { go } from './go.ts';
import { goTest } from './go-test.ts';
import { golangciLint } from './golangci-lint.ts';
import { gradle } from './gradle.ts';
import { javac } from './javac.ts';
import { jest } from './jest.ts';
import { junit } from './junit.ts';
import { maven } from './maven.ts';
import { minitest } from './minitest.ts';
import { mocha } from './mocha.ts';
import { mypy } from './mypy.ts';
import { nextBuild } from './next-build.ts';
import { nextLint } from './next-lint.ts';
import { nodeTestSpec } from './node-test-spec.ts';
import { oxlint } from './oxlint.ts';
import { phpcs } from './phpcs.ts';
import { phpunit } from './phpunit.ts';
import { plain } from './plain.ts';
import { playwright } from './playwright.ts';
import { prettier } from './prettier.ts';
import { pyright } from './pyright.ts';
import { pytest } from './pytest.ts';
import { rspec } from './rspec.ts';
import { rubocop } from './rubocop.ts';
import { ruff } from './ruff.ts';
import { rustfmt } from './rustfmt.ts';
import { sarif } from './sarif.ts';
import { stylelint } from './stylelint.ts';
import { svelteCheck } from './svelte-check.ts';
import { tap } from './tap.ts';
import { tsc } from './tsc.ts';
import { unittest } from './unittest.ts';
import { vite } from './vite.ts';
import { vitest } from './vitest.ts';
import { workflowCommand } from './workflow-command.ts';
import { xo } from './xo.ts';

/** The first format that takes a line has it, so the looser ones come last. */
export const FORMATS: OutputFormat[] = [
  sarif,
  junit,
  svelteCheck,
  astroCheck,
  nextBuild,
  nextLint,
  xo,
  stylelint,
  bunTest,
  playwright,
  ava,
  deno,
  denoTest,
  unittest,
  black,
  pyright,
  golangciLint,
  gcc,
  maven,
  gradle,
  javac,
  dotnetTest,
  dotnet,
  rubocop,
  minitest,
  phpcs,
  phpunit,
  tsc,
  eslint,
  oxlint,
  biome,
  prettier,
  vite,
  tap,
  nodeTestSpec,
  vitest,
  jest,
  pytest,
  mypy,
  ruff,
  cargoTest,
  cargo,
  rustfmt,
  goTest,
  go,
  rspec,
  mocha,
  foundErrors,
  workflowCommand,
  plain,
];

/** The formats that are offered the lines of `text`: the one that a check names, then those that recognise it. */
export function formatsFor(text: string, named?: string): OutputFormat[] {
  return [
    ...FORMATS.filter(({ id }) => id === named),
    ...FORMATS.filter(({ id, recognises }) => id !== named && recognises.test(text)),
  ];
}

export const brokeOff = (text: string): boolean => FORMATS.some((format) => format.brokeOff?.test(text));
