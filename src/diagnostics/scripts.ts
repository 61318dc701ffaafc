import type { TaskOutput } from './tasks.ts';

/** What one package script printed, from its banner up to the next one. */
export interface ScriptOutput {
  lines: string[];
  workspace?: string;
  name?: string;
  command?: string;
}

const NPM_BANNER = /^> (?:(@?[^\s@]*)@\S* )?([^\s@]+)(?: ((?:\/|[A-Za-z]:\\).*))?$/;
const YARN_WORKSPACE = /^> (\S+)$/;
/** Inside another script, Yarn 1 does not print its version. */
const YARN_START = /^(?:yarn run v|\$ |warning \S*package\.json: )/;
/** Under GitHub Actions, Turborepo puts a heading over each task in place of prefixes. */
const TURBO_HEADING = /^(?:::group::)?([^\s:]+):\S+$/;

export function splitScripts({ lines, workspace }: TaskOutput): ScriptOutput[] {
  let current: ScriptOutput = { lines: [], workspace };
  const scripts = [current];
  const begin = (script: Omit<ScriptOutput, 'lines'>) => {
    current = { ...script, lines: [], workspace: script.workspace || current.workspace };
    scripts.push(current);
  };

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const next = lines[index + 1] ?? '';
    const banner = next.startsWith('> ') && NPM_BANNER.exec(line);
    const heading =
      (YARN_START.test(next) && YARN_WORKSPACE.exec(line)) ||
      (/^cache (?:miss|hit|bypass)/.test(next) && TURBO_HEADING.exec(line));
    if (banner) {
      begin({ workspace: banner[1] || banner[3], name: banner[2], command: next.slice(2) });
      index++;
    } else if (heading) begin({ workspace: heading[1] });
    else if (line.startsWith('$ ')) {
      begin({ command: line.slice(2) });
    } else current.lines.push(line);
  }
  return scripts;
}
