/** An xtask is a program, and is never run as a check. The calls of Cargo that its source spells out stand for it. */
import type { ProjectFiles } from '../project-files.ts';
import { quoted } from '../scripts.ts';

const call = /^cargo (?:xtask|run (?:--?[\w-]+ )*?(?:-p|--package|--bin)[= ]xtask(?: --?[\w-]+)*? --) ([a-z][\w-]*)/;
const checking = /^(?:\+\S+ )?(?:fmt|clippy|check|build|doc|test|nextest run)(?: |$)/;
/** rustfmt puts the brace that ends a function below its start. */
const definition = /^( *)(?:pub\S* )?(?:async )?fn (\w+)[\s\S]*?^\1\}/gm;
/** A whole command in one string, or a list of nothing but strings. */
const spelledOut = /"cargo ([^"{}\\\n]+)"|\[((?:\s*"[^"{}\\\n]*",?)+)\s*\]/g;

export function callsInXtask(command: string, files: ProjectFiles): string[] {
  const task = call.exec(command)?.[1]?.replaceAll('-', '_');
  if (!task) return [];
  const sources = files.paths().filter((path) => /(?:^|\/)xtask\/src\/.*\.rs$/.test(path));
  const functions = sources.flatMap((path) =>
    [
      ...files
        .read(path)
        .replace(/^\s*\/\/.*/gm, '')
        .matchAll(definition),
    ].map(([body, , name = '']) => ({ path, name, body })),
  );
  const isStart = new RegExp(`^(?:(?:run|cmd|task|do)_)?${task}$`);
  const reached = new Set(functions.filter(({ path, name }) => isStart.test(name) || path.endsWith(`/${task}.rs`)));
  for (const { body } of reached) {
    const used = new Set(body.replace(/"[^"\n]*"|\.\w+/g, '').match(/\w+/g));
    for (const each of functions) if (used.has(each.name)) reached.add(each);
  }
  // Then a job with nothing beside it is no proof that the tests need nothing.
  const mayStartServer = [...reached].some(({ body }) => /docker|podman|\.spawn\(\)/i.test(body));
  const texts = [...reached]
    // Its commands may be meant for another folder, or may get further words.
    .filter(({ body }) => !/\b(?:push_dir|change_dir|current_dir\((?!&?\w*root))|\.(?:push|extend\w*|arg)\(/.test(body))
    .flatMap(({ body }) => [...body.matchAll(spelledOut)])
    .map(([, line, list = '']) => line ?? [...list.matchAll(/"(.*?)"/g)].map(([, word = '']) => quoted(word)).join(' '))
    .map((text) => text.replace(/^cargo /, ''))
    .filter((text) => checking.test(text) && !(mayStartServer && /^(?:test|nextest)/.test(text)));
  return [...new Set(texts)].map((text) => `cargo ${text}`);
}
