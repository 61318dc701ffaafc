/** Which of the variables that CI, a task runner or a session gives its tests go with them into a check. */

/** Runtimes and common libraries read these, so the project's code need not name them. */
export const isReadByRuntime = (name: string): boolean =>
  /^(?:PYTHONPATH|NODE_PATH|DJANGO_\w+|TZ|QT_QPA_PLATFORM|MPLBACKEND|SDL_\w+DRIVER)$/.test(name);

/** They describe a machine or tune a tool. */
const forMachine =
  /^(?:CI|HOME|LANG)$|^(?:GITHUB|PYTEST|PIP|UV|TOX|VIRTUALENV|LC)_|^PYTHON(?!PATH)|ACTIONS|COLOR|VERSION|(?<!RE|DIS)COV/;
const reachesFurther = /LIVE|NETWORK|ONLINE|REAL|INTEG|E2E|SLOW|BROWSER|DOCKER|CONTAINER|REMOTE|EXTERNAL/;
const namesServiceOrWrites = /HOST|PORT\b|UR[LI]|DB|DATABASE|(?:^|_)(?:RUN|ENABLE|UPDATE|WRITE|RECORD)(?:_|$)/;
const throwaway = /^(?:(?:sqlite[\w+]*|file):\/*)?(?::memory:|\/tmp\/[\w./-]+|\$\(mktemp(?: -d)?\)[\w./-]*)$/;

export const isThrowaway = (value: string): boolean => throwaway.test(value);

const madeAnew = /\$\(mktemp\b[^()]*\)|`mktemp\b[^`]*`/;
const temporaryFolder =
  /\$\{\{ *runner\.temp *\}\}|\$(?:RUNNER_TEMP|TE?MP(?:DIR)?)\b|\$\{(?:RUNNER_TEMP|TE?MP(?:DIR)?)(?::?-[^}]*)?\}/;

/** A temporary place as one that each run makes for itself. Tests may empty it, so a shared one such as `/tmp` will not do. */
export const withFreshPlace = (value: string): string =>
  value
    .replace(madeAnew, (call) => (/ -[a-z]*d| --directory/.test(call) ? '$(mktemp -d)' : '$(mktemp)'))
    .replace(temporaryFolder, '$(mktemp -d)');

/** A shell's `NAME=value`, whose value may be computed. It captures both. */
export const assignment = /\b(\w+)=((?:\$\{\{.*?\}\}|\$\([^()]*\)|`[^`]*`|"[^"\n]*"|[^\s;&|"'])+)/g;

const namesPlace = /(?:^|_)(?:DATA|STATE|STORAGE|UPLOADS?|CONFIG|DB|DATABASE|SQLITE)_?(?:DIR|PATH|ROOT|FILE)$|_HOME$/;
const homeOfTool =
  /^(?:CARGO|RUSTUP|GRADLE|JAVA|ANDROID|PNPM|COREPACK|VOLTA|POETRY|PIPX|GEM|COMPOSER|DOTNET|PRE_COMMIT|HF)_|CACHE/;
/** Any other folder of the project, such as `data`, may hold the person's own. */
const scratchInProject = /^(?=[\w.][\w./-]*$).*(?<![a-z])(?:te?mp|ci|test|scratch|e2e)(?![a-z])/;

/** It sends the application's data to a place where nothing of the person's is. */
export const movesData = (name: string, value: string): boolean =>
  namesPlace.test(name) && !homeOfTool.test(name) && (throwaway.test(value) || scratchInProject.test(value));

/** It keeps the tests from something: it switches that off, or gives them a place of their own for their data. */
export function protects(name: string, value: string): boolean {
  if (movesData(name, value)) return true;
  if (throwaway.test(value) || (/DB|DATABASE/.test(name) && /^[\w.-]*(?:test|sqlite)[\w.-]*$/.test(value))) return true;
  return switchesOff(name, value);
}

/** It keeps the code from the network or a service. */
export function switchesOff(name: string, value: string): boolean {
  const isNegated = /(?:^|_)(?:SKIP|NO|DISABLED?|OFFLINE|MOCK)(?:_|$)/.test(name);
  const isOff = (isNegated ? /^(?:1|true|yes)$/i : /^(?:0|false|no)$/i).test(value);
  return isOff && (reachesFurther.test(name) || name.includes('OFFLINE'));
}

/** Plain words that say so, as in `ci-test-secret`. A sandbox's real key, such as `sk_test_…`, has more than words. */
const isMadeUp =
  /^(?=.*(?<![a-z])(?:test|dummy|fake|mock|ci|placeholder)(?![a-z]))(?:(?:[a-z]{1,14}|\d{1,3})(?:[_-]|$))+$/;

/** It can stand before a command in the config, which must not get what may be a secret. */
export const canBeWritten = (name: string, value: string): boolean =>
  /^\w+$/.test(name) &&
  (/^[\w./:,+-]+$/.test(value) || isThrowaway(value)) &&
  !/^(?:PATH|SHELL|MAKEFLAGS)$/i.test(name) &&
  (!/KEY|TOKEN|SECRET|PASS|CREDENTIAL/i.test(name) || isMadeUp.test(value));

/** For a variable of CI or of a session, whose surroundings the check will not have. */
export function isCarried(name: string, value: string): boolean {
  if (name === 'HOME') return value.startsWith('$') && isThrowaway(value);
  if (!canBeWritten(name, value) || forMachine.test(name)) return false;
  const leadsOut = reachesFurther.test(name) || namesServiceOrWrites.test(name);
  return protects(name, value) || (!value.includes('://') && (isReadByRuntime(name) || !leadsOut));
}
