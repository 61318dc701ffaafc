/** Sees through the programs that start a Ruby tool, and into the steps of Rails' `bin/ci`. */
import { resolveFrom, type ScriptSupport } from '../scripts.ts';

export const follow: ScriptSupport['follow'] = ({ path, folder }, { read }) => {
  if (!/^(?:\.\/)?bin\/ci$/.test(path)) return undefined;
  const file = resolveFrom(folder, 'config/ci.rb');
  const steps = [...(read(file) ?? '').matchAll(/^\s*step[ (](['"]).*?\1, *(['"])(.*)\2\)?$/gm)];
  const text = steps.map(([, , , command]) => `(${command})`).join('\n');
  return text ? [{ text, folder, file, isWholeFile: true }] : undefined;
};

export const unwrap: ScriptSupport['unwrap'] = ([program = '', verb, ...rest]) => {
  if (/^(?:bundler?|rbenv)$/.test(program) && verb === 'exec') return rest;
  return program === 'ruby' && verb === '-S' ? rest : undefined;
};
