import type { OutputFormat } from '../output-reader.ts';
import { biome } from './biome.ts';
import { cargo } from './cargo.ts';
import { cargoTest } from './cargo-test.ts';
import { eslint } from './eslint.ts';
import { foundErrors } from './found-errors.ts';
import { go } from './go.ts';
import { goTest } from './go-test.ts';
import { jest } from './jest.ts';
import { mypy } from './mypy.ts';
import { nodeTestSpec } from './node-test-spec.ts';
import { oxlint } from './oxlint.ts';
import { plain } from './plain.ts';
import { prettier } from './prettier.ts';
import { pytest } from './pytest.ts';
import { ruff } from './ruff.ts';
import { rustfmt } from './rustfmt.ts';
import { tap } from './tap.ts';
import { tsc } from './tsc.ts';
import { vite } from './vite.ts';
import { vitest } from './vitest.ts';
import { workflowCommand } from './workflow-command.ts';

/** The first format that takes a line has it, so the looser ones come last. */
export const FORMATS: OutputFormat[] = [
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
