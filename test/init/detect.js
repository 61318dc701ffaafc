import { expect } from 'vitest';
import { configText } from '../../src/cli/init/config-text.ts';
import { parseConfig } from '../../src/config/parse.ts';
import { detectProject } from '../../src/ecosystems/detection.ts';
import { scratch } from '../support/scratch.js';

export async function detect(files, canRunOffline = false) {
  const project = await detectProject(scratch({ files, git: false }).root, process.env, canRunOffline);
  expect(parseConfig('turngate.jsonc', configText({ ...project, guard: true })).problems).toEqual([]);
  return project;
}

/** A check's command, with "[isolated]" or "[isolated, drift]" behind it if it has those keys. */
export const runOf = ({ run, isolated, drift, outputs = [] }) =>
  isolated ? `${run} [isolated${drift ? [', drift', ...outputs].join(' ') : ''}]` : run;

/** Each check as "command", or "command (after a, b)". */
export async function checksOf(files) {
  const describe = (check) => runOf(check) + (check.after?.length ? ` (after ${check.after.join(', ')})` : '');
  return Object.fromEntries((await detect(files)).checks.map((check) => [check.name, describe(check)]));
}
export const withScripts = (scripts, files, manifest) => ({ 'package.json': { scripts, ...manifest }, ...files });

/** The commands of the checks, and the notes as one text. */
export async function runsOf(files) {
  const { checks, notes } = await detect(files);
  return { runs: checks.map(runOf), notes: notes.join('\n') };
}

/** A workflow with these jobs. A job may be given as its steps, and a step as its command. */
export function workflow(jobs) {
  const stepsOf = (steps) => steps.map((step) => (typeof step === 'string' ? { run: step } : step));
  const jobOf = (job) => (Array.isArray(job) ? { steps: stepsOf(job) } : { ...job, steps: stepsOf(job.steps) });
  const entries = Object.entries(jobs).map(([name, job]) => [name, jobOf(job)]);
  return { '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs: Object.fromEntries(entries) }) };
}
export const ci = (...steps) => workflow({ main: steps });

/** `go test` without one package of a module. Windows gets the pattern for those that stay. */
export const goTestWithout = (folder, staying, module = 'a') =>
  `go test ${process.platform === 'win32' ? staying : `$(go list -e ./... | grep -vE '^${module}(/${folder})$')`}`;

/** The filters for every test file but those at `path`, with `first` named. Windows gets the filter for those that stay. */
export const allBut = (first, path, onWindows) =>
  process.platform === 'win32'
    ? onWindows
    : `${first} $(git -c core.quotePath=false ls-files -co --exclude-standard "*[._]test.*" "*[._]spec.*" ":!${path}" | tr " " "?")`;
