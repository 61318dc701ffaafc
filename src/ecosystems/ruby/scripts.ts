/** Sees through the programs that start a Ruby tool. */
import type { ScriptSupport } from '../scripts.ts';

export const unwrap: ScriptSupport['unwrap'] = ([program = '', verb, ...rest]) => {
  if (/^(?:bundler?|rbenv)$/.test(program) && verb === 'exec') return rest;
  return program === 'ruby' && verb === '-S' ? rest : undefined;
};
