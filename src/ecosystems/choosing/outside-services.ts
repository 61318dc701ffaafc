/** What shows, in any language, that a test talks to a real service outside the machine. */
import { type ProjectFiles, workflowsIn } from '../project-files.ts';
import { tableAt } from '../tables.ts';
import { readYaml } from './automation.ts';

const credential =
  /(?:^|_)(?:API_?KEY|(?:ACCESS|SECRET|PRIVATE)_KEY(?:_ID)?|TOKEN|CLIENT_SECRET|CREDENTIALS|MNEMONIC)$/;
/** These are for CI's own tools, or for signing and checking within the program. */
const staysLocal = /CODECOV|COVERALLS|CODACY|SONAR|TURBO|NX_|NPM|NODE_AUTH|SENTRY|JWT|CSRF|SESSION|MOCK|FAKE|DUMMY/;
const isCredential = (name: string): boolean => credential.test(name) && !staysLocal.test(name);

const reading = String.raw`(?:\benv\.|(?:\benviron|\benv)(?:\.get|\.fetch|::var)?[[(]["']|(?:getenv|LookupEnv)\(["'])`;
/** With a value to fall back on, the test does not need the real one. */
const fallback = String.raw`["']?[\])]? *(?:,|\|\||\?\?|or) *["'][^"']`;
const readsVariable = new RegExp(`${reading}(\\w+)\\b(?!${fallback})`, 'gi');

/** A test that sets a variable reads it to check it or to put it back. */
const sets = (name: string): RegExp =>
  new RegExp(
    `\\b${name}["']?\\]? *(?:\\|\\||\\?\\?)?=(?!=)(?!.*env)|(?:(?:set|stub|del|put)_?(?:env|var|default)|pop)\\(\\s*["']${name}\\b|\\bdelete .*\\b${name}\\b|[.'"]${name}["']?\\]? = `,
    'i',
  );

export const replacesNetwork =
  /\b(?:nock|msw|MockAgent|fetch-?mock|mockFetch|stubGlobal|polly|respx|requests_mock|aioresponses|httpretty|httpx_mock|MockTransport|pytest_socket|vcr\w*|webmock|httptest|httpmock|gock|wiremock|mockito|MockWebServer)\b|import responses|\.fetch = |(?:spyOn|stub|method)\(\w+, ["']fetch/i;

const address = String.raw`["'\x60](?:https|wss):\/\/(?![^/"'\x60]*(?:example|localhost|\.(?:test|local|invalid)\b))[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}`;
const request = String.raw`(?:(?<![.\w])(?:fetch|got|axios(?:\.\w+)?)|\burlopen|\b(?:requests|httpx|http)\.(?:[gG]et|[pP]ost|put|delete)|new WebSocket)\(\s*(?:f|\x60\$\{|f["']\{)?`;

/** A request to an address that is written in the call, or in a constant. */
function requestsOutside(code: string): boolean {
  const constants = [...code.matchAll(new RegExp(`\\b(\\w+) :?= ${address}`, 'g'))].map(([, name]) => `${name}\\b`);
  return new RegExp(`${request}(?:${[address, ...constants].join('|')})`).test(code);
}

/** `context` is the text of the test with its set-up files and helpers. */
export function usesService(code: string, context: string): boolean {
  const names = [...code.matchAll(readsVariable)].map(([, name = '']) => name);
  return names.some((name) => isCredential(name) && !sets(name).test(context)) || requestsOutside(code);
}

export const isMarkedLive = (path: string, code: string): boolean =>
  /(?:^|\/)(?:tests?|spec)\/live\/|\.live\.(?:test|spec)\./.test(path) ||
  /\bmark\.(?:live|network|online|remote_data)\b/.test(code);

/** Whether a test skips unless a variable asks for it, and `options` do not set that. A key or an address is no such request. */
export function waitsForRequest(code: string, options: string): boolean {
  const switches = (code.match(/(?<=env\.|["'])[A-Z][A-Z\d]*(?:_[A-Z\d]+)*\b/g) ?? []).filter(
    (name) =>
      /(?:^RUN_\w+|(?:^|_)(?:INTEGRATION|E2E|LIVE)(?:_TESTS?)?)$/.test(name) && !/SKIP|DISABLE|(?:^|_)NO_/.test(name),
  );
  return /skip|runIf/i.test(code) && switches.length > 0 && !switches.some((name) => options.includes(name));
}

/** The variables in which CI hands a credential to a step that runs tests. */
export function secretsOfTests(files: ProjectFiles): string[] {
  const entriesOf = (value: unknown) => Object.values(tableAt(value)).map((each) => tableAt(each));
  return workflowsIn(files)
    .flatMap((path) => entriesOf(readYaml(files, path).jobs))
    .flatMap((job) =>
      entriesOf(job.steps)
        .filter(({ name, run }) => run && /test|spec/i.test(`${name} ${run}`))
        .flatMap((step) => Object.entries({ ...tableAt(job.env), ...tableAt(step.env) })),
    )
    .flatMap(([name, value]) => (/\bsecrets\.(?!GITHUB_TOKEN)/.test(String(value)) && isCredential(name) ? name : []));
}
