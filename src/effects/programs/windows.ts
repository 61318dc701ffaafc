/** The deletes of cmd.exe, as Git Bash or WSL starts it. The rest of its language is not read. */
import type { Programs } from '../call.ts';
import { asGlob, known, nothing, plain, textsOf } from '../value.ts';

export const windows: Programs = {
  cmd(call) {
    const start = call.args.findIndex(({ text }) => /^\/\/?[ck]$/i.test(text));
    const line = start < 0 ? '' : plain(textsOf(call.args.slice(start + 1)).join(' '));
    // What follows a `cd` is relative to a folder that is not tracked.
    const [commands = ''] = line.split(/\bcd /i, 1);
    for (const command of commands.split(/[&|]+/)) {
      const [program = '', ...words] = command.match(/"[^"]*"|\S+/g) ?? [];
      if (!/^(rd|rmdir|del|erase)$/i.test(program)) continue;
      const paths = words
        .filter((word) => word[0] !== '/')
        .map((word) => word.replaceAll('"', '').replace(/^%USERPROFILE%/i, call.analysis.system.home))
        .filter((path) => !path.includes('%'))
        .map((path) => known(asGlob(path.replaceAll('\\', '/'))));
      call.delete(
        paths,
        words.some((word) => /^(\/\/?\w)*\/s(\/\w)*$/i.test(word)),
      );
    }
    return nothing;
  },
};
