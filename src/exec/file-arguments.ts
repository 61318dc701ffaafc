/** Puts file names into a command line as data. They travel in variables, which the shell never reads as code. */

export interface BoundCommand {
  command: string;
  /** Variables to add to the command's environment. */
  env: Record<string, string>;
  files: string[];
}

const placeholder = /(?<!\$)\{files?\}/;
const windows = process.platform === 'win32';
/** cmd takes 8,191 characters; `npm run` joins its arguments into one, which Linux limits to 128 KB. */
const batchChars = windows ? 6000 : 60_000;

export const takesFiles = (command: string): boolean => placeholder.test(command);

function substitute(command: string, names: string[]): string {
  const everywhere = new RegExp(placeholder, 'g');
  if (windows) return command.replace(/["']?\{files?\}["']?/g, () => names.map((name) => `"%${name}%"`).join(' '));
  const words = names.map((name) => `"\${${name}}"`).join(' ');
  return command.replace(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(?<!\$)\{files?\}/gs, (token, offset: number) => {
    const quote = token[0];
    if (quote === '{') return words;
    if (quote === '\\' || !takesFiles(token)) return token;
    // In the script of `sh -c`, it is the inner shell that must expand the variables.
    if (!/sh\s+(-\w+\s+)*-\w*c\s+$/.test(command.slice(0, offset)))
      return token.replace(everywhere, () => quote + words + quote);
    if (quote === "'") return `'${substitute(token.slice(1, -1), names)}'`;
    return token.replace(/(\\"|')?\{files?\}\1/g, () => words.replace(/["$]/g, '\\$&'));
  });
}

/**
 * The commands to run for these files: one per file for `{file}`, and as few as the system's limits allow for
 * `{files}`. A command with neither runs once, unchanged.
 */
export function bindFiles(command: string, files: readonly string[]): BoundCommand[] {
  if (!takesFiles(command)) return [{ command, env: {}, files: [...files] }];
  const limit = command.includes('{files}') ? batchChars : 0;
  const batches: string[][] = [];
  let size = Number.POSITIVE_INFINITY;
  for (const file of files) {
    const cost = Buffer.byteLength(file) + 24;
    if (size + cost > limit) {
      batches.push([]);
      size = 0;
    }
    batches.at(-1)?.push(file);
    size += cost;
  }
  return batches.map((batch) => {
    // Tools read a leading dash as an option, and some a leading @ or + too.
    const env = Object.fromEntries(
      batch.map((file, index) => [`TURNGATE_FILE_${index}`, /^[-@+!]/.test(file) ? `./${file}` : file]),
    );
    return { command: substitute(command, Object.keys(env)), env, files: batch };
  });
}
