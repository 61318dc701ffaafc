/** Which variables give access to something outside, and which code uses them. */

const credential =
  /(?:^|_)(?:API_?KEY|(?:ACCESS|SECRET|PRIVATE|ACCOUNT|SERVICE|SERVICE_ROLE)_KEY(?:_ID)?|TOKEN|CLIENT_SECRET|CREDENTIALS|MNEMONIC)$/;
const forToolsOfCi =
  /CODECOV|COVERALLS|CODACY|CODSPEED|CC_TEST|SONAR|TURBO|NX_|NPM|NODE_AUTH|SENTRY|CHROMATIC|CYPRESS|GRADLE|DEVELOCITY|SCCACHE|CACHIX|PYPI/;
/** For signing and checking within the program, or plainly made up. */
const forLocalUse =
  /JWT|CSRF|CORS|SESSION|COOKIE|ENCRYPTION|SIGNING|SALT|MOCK|FAKE|DUMMY|^(?:(?:DJANGO|FLASK|APP|ACCESS|REFRESH|RESET_PASSWORD|VERIFICATION|(?:NEXT|BETTER_)?AUTH)_(?:TOKEN_)?)?SECRET(?:_KEY(?:_BASE)?)?$/;

/** Whether a secret under this name may open anything outside the program. */
export const mayGiveAccess = (name: string): boolean => !forToolsOfCi.test(name) && !forLocalUse.test(name);

/** Whether the name alone says that it does. */
export const isCredential = (name: string): boolean => credential.test(name) && mayGiveAccess(name);

/** Whether the name says that the value is no secret, though CI keeps it as one. Some addresses have a password in them. */
export const isOnlySetting = (name: string): boolean =>
  /(?:^|_)(?:PUBLIC_.*|ISSUER|AUDIENCE|PREFIX|DOMAIN|SCOPE|REGION|ORIGIN|CLIENT_ID|HOST|ENDPOINT|UR[LI])$/.test(name) &&
  !/KEY|TOKEN|SECRET|PASS|HOOK|RPC|REDIS|AMQP|BROKER|SMTP|SUPABASE/.test(name) &&
  !isForDatabase(name);

export const isForDatabase = (name: string): boolean => /DATABASE|POSTGRES|MYSQL|MONGO|(?:^|_)DB_/.test(name);

/** A file's answer is kept by the pattern, so each name has only one. */
const uses = new Map<string, RegExp>();

/** A vendor's library reads a key such as `OPENAI_API_KEY` by itself, so to load it is to use the key. */
export function useOfSecret(name: string): RegExp {
  const known = uses.get(name);
  if (known) return known;
  const vendor = /^([A-Z]+)_API_KEY$/.exec(name)?.[1]?.toLowerCase();
  const library = `(?:^import |\\bfrom |require\\()["']?@?${vendor}\\b`;
  uses.set(name, new RegExp(vendor ? `\\b${name}\\b|${library}` : `\\b${name}\\b`, 'm'));
  return useOfSecret(name);
}
