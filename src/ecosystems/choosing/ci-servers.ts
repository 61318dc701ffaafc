/** What shows that a job of CI has a server or a cloud account beside the code. */
import type { ProjectFiles } from '../project-files.ts';
import { type Table, tableAt } from '../tables.ts';

const startsSomething =
  /\b(?:docker|podman)(?:[ -]compose)? (?:.* )?(?:run|up|start)\b|\b(?:systemctl|service|brew services) .*start|[^&]& *$|\bnohup |\b(?:wait-on|wait-for[\w-]*|dockerize|pg_isready|nc -\w*z)\b|--daemonize|--detach\b|\bcurl .*(?:localhost|127\.0\.0\.1)|\b(?:make|just|task|run) [\w:-]*(?:\bup|start)\b|\b(?:start|run)[-_][\w-]*(?:server|db|service)/m;

/** Actions that bring a toolchain, keep files or report. What any other does before the tests is not known. */
const startsNothing =
  /^(?:actions|github|astral-sh|pnpm|oven-sh|denoland|ruby|gradle|dtolnay|swatinem|taiki-e|actions-r[\w-]+|golangci|codecov|coverallsapp|shivammathur|ramsey|pypa|pdm-project|snok|abatilo|jdx|extractions|step-security|nrwl|biomejs|moonrepo|conda-incubator|mamba-org|prefix-dev|cachix|determinatesystems|browser-actions|arduino|bufbuild|voidzero-dev)\/|cache|checkout|filter|changed|lint|report|coverage|upload|disk|xvfb|retry|setup-(?:node|python|java|go|rust|bun|uv|poetry|just|task|maven|buildx|qemu)|install-(?:poetry|nix)/i;

/** A step's code, with that of the shell files which it names. */
function codeOf(run: string, files: ProjectFiles): string {
  const named = run.replace(/\$\{\{[^}]*\}\}\/|\$\{?\w+\}?\//g, '').match(/[\w.][\w./-]*\.(?:ba)?sh\b/g) ?? [];
  return `${run}\n${files.read(...named.filter((path) => !path.includes('..')))}`;
}

/** `earlier` are the steps of the job up to the one in question. */
export const mayHaveServer = (job: Table, earlier: Table[], files: ProjectFiles): boolean =>
  Object.keys(tableAt(job.services)).length > 0 ||
  earlier.some(({ run, uses }) =>
    typeof uses === 'string' ? !startsNothing.test(uses) : startsSomething.test(codeOf(String(run), files)),
  );

export const logsInToCloud = ({ uses, run }: Table): boolean =>
  /google-github-actions\/auth|configure-aws-credentials|azure\/login|\bgcloud auth |\baz login\b/i.test(
    `${uses} ${run}`,
  );
