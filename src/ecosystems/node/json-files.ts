/** Reads the settings of workspace runners, which may have comments. */
import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import type { ScriptSource } from '../scripts.ts';

/** The first of these files that is there. */
export function jsonIn({ read }: Pick<ScriptSource, 'read'>, folder: string, ...names: string[]) {
  const text = names.map((name) => read(posix.join(folder, name))).find(Boolean);
  return (text && parse(text)) || {};
}
