/** The test functions that send a request to a public address. They lie among the others, and are skipped by name. */
import type { HazardInSettings } from '../choosing/catalog.ts';
import { address, replacesNetwork } from '../choosing/suites/outside-services.ts';
import { reachesPublicHost } from '../choosing/suites/public-hosts.ts';

const httpClient = /\b(?:reqwest|ureq|hyper|isahc|surf|attohttpc)\b/;
const sends = /\.await\b|\.(?:send|call)\(\)|blocking::get\(/;
const testFunction = /^( *)#\[(?:\w+::)?test\b.*\n((?: *#.*\n)*) *(?:async )?fn (\w+)([\s\S]*?)^\1\}/gm;

function liveTestsIn(code: string): string[] {
  const hasClient = httpClient.test(code);
  const constants = [...code.matchAll(new RegExp(`\\b(?:const|static) (\\w+):[^=]*=\\s*${address}`, 'g'))];
  const target = new RegExp([address, ...constants.map(([, name]) => `\\b${name}\\b`)].join('|'));
  const isLive = (body: string): boolean =>
    ((hasClient && target.test(body) && sends.test(body)) || reachesPublicHost(body)) &&
    !replacesNetwork.test(body) &&
    !/mock|server/i.test(body);
  return [...code.matchAll(testFunction)].flatMap(([, , attributes = '', name = '', body = '']) =>
    isLive(body) && !attributes.includes('ignore') ? name : [],
  );
}

export const runsLiveTests: HazardInSettings = ({ words }, files) => {
  if (!/^cargo (?:\+\S+ )?test\b(?!.* --(?:doc|no-run)\b)/.test(words.join(' '))) return undefined;
  const live = files
    .paths()
    .filter((path) => path.endsWith('.rs'))
    .flatMap((path) => liveTestsIn(files.read(path)).map((name) => ({ path, name })))
    .filter(({ name }) => !words.includes(name));
  if (!live[0]) return undefined;
  const skips = [...new Set(live.map(({ name }) => `--skip ${name}`))].join(' ');
  return {
    why: `has tests that use an outside service (${live[0].path})`,
    narrow: (text) => `${text}${text.includes(' -- ') ? '' : ' --'} ${skips}`,
  };
};
