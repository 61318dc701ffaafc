import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const checkout = fileURLToPath(new URL('../..', import.meta.url));
export const cli = join(checkout, 'dist', 'turngate.cjs');

/** The caller's environment without what `npm start` added, and with turngate's state in the temporary folder. */
export function environment(temporary) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|GIT_|PATH$|INIT_CWD$)/i.test(name));
  const path = process.env.PATH.split(delimiter).filter((folder) => folder !== join(checkout, 'node_modules', '.bin'));
  return {
    ...Object.fromEntries(inherited),
    PATH: path.join(delimiter),
    XDG_STATE_HOME: join(temporary, 'state'),
  };
}
