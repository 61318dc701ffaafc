import { readdirSync, readFileSync } from 'node:fs';
import { cleanOutput } from '../../src/diagnostics/clean.ts';
import { parseOutput } from '../../src/diagnostics/parse.ts';

const folder = new URL('../fixtures/tool-output/', import.meta.url);

export const fixtureNames = readdirSync(folder).map((file) => file.replace(/\.txt$/, ''));
export const rawOutput = (name) => readFileSync(new URL(`${name}.txt`, folder), 'utf8');
export const output = (name) => cleanOutput(rawOutput(name));
export const parsed = (name) => parseOutput(output(name));
