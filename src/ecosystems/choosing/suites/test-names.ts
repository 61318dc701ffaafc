/** What the path of a test says about its needs, and whether it is one at all. */

export const isNamedAsTest = (path: string): boolean => /[.-](?:test|spec)\.\w+$/.test(path);

/** A test, a hook or an assertion of any language. */
export const holdsTest =
  /(?<![\w.])(?:describe|it|test|suite|specify|expect|(?:before|after)(?:Each|All)?)(?: ?\(|\.\w+[.(`]| ["'])|\bdescribe \w|\b(?:def|fn|function) test|(?<![\w.])assert[\w!]*[( ](?!from|=)|[@[]\w*(?:[tT]est|Fact|Theory)|Test(?:Case)?\b|\.test\(\s*["'`{]/;

export const isNamedUnit = (path: string): boolean => /(?:^|[/._-])unit(?:[-_]?tests?)?[/._-]/i.test(path);

/** A folder of integrations is a part of the program. */
export const isNamedForServices = (path: string): boolean =>
  /integration(?!s\/)|e2e|end.to.end|acceptance/i.test(path) && !isNamedUnit(path);

/** For the name of a script, of a runner's settings or of what a command picks. */
export const isNamedForServer = (name: string): boolean =>
  isNamedForServices(name) ||
  (/(?<![a-z])(?<!(?:no|non|without)[-_:]?)(?:db|database|pg|postgres(?:ql)?|mysql|mariadb|mongo(?:db)?)(?![a-z])/i.test(
    name,
  ) &&
    !isNamedUnit(name));

export const isInEndToEndFolder = (path: string): boolean =>
  /(?:^|[/_-])(?:e2e|end.to.end)(?:[-_]?(?:tests?|specs?)|__)?\//i.test(path);

/** The folder whose tests all run against the same thing, if the test lies in one. */
export const sharedFolderOf = (path: string): string | undefined =>
  /^(?:.*\/)?(?:e2e|end.to.end|integration)(?:[-_]tests?)?(?=\/)/i.exec(path)?.[0];

/** Such a package has no code of its own, and tests what others have started. */
export const holdsIntegrationTests = (folder: string): boolean =>
  /(?:^|\/)(?:tests?\/integration|integration[-_]tests?)$|^integration(?:\/|$)/.test(folder);
