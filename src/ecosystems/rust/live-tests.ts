/** The test functions that send a request to a public address. They lie among the others, and are skipped by name. */

import { calls, sendersIn, standIn } from '../choosing/suites/live-clients.ts';
import { address } from '../choosing/suites/outside-services.ts';
import { reachesPublicHost } from '../choosing/suites/public-hosts.ts';
import type { SuiteSigns } from '../choosing/suites/signs.ts';

const httpClient = /\b(?:reqwest|ureq|hyper|isahc|surf|attohttpc)\b/;
const sends = /\.await\b|\.(?:send|call)\(\)|blocking::get\(/;
const sendsRequest = /\.(?:send|call)\(\)|\b(?:blocking|reqwest)::get\(/;
const testFunction = /^( *)#\[(?:\w+::)?test\b.*\n((?: *#.*\n)*) *(?:async )?fn (\w+)([\s\S]*?)^\1\}/gm;

/** An address in these is what a test expects, or a part of a document that it parses. */
const inertText = /\br(#+)"[\s\S]*?"\1|\bassert\w*!\((?:(?!\.await|\.send\(|\.call\(|::get\()[^;])*;/g;

/** `senders` are the crate's functions that send a request. */
function liveTestsIn(code: string, senders: string[]): string[] {
  const hasClient = httpClient.test(code);
  const constants = [...code.matchAll(new RegExp(`\\b(?:const|static) (\\w+):[^=]*=\\s*${address}`, 'g'))];
  const target = new RegExp([address, ...constants.map(([, name]) => `\\b${name}\\b`)].join('|'));
  const requests = (body: string): boolean =>
    (hasClient && sends.test(body)) || senders.some((name) => calls(body, name));
  const isLive = (body: string): boolean =>
    ((target.test(body.replace(inertText, '')) && requests(body)) || reachesPublicHost(body)) &&
    !standIn.test(body) &&
    !/server/i.test(body);
  return [...code.matchAll(testFunction)].flatMap(([, , attributes = '', name = '', body = '']) =>
    isLive(body) && !attributes.includes('ignore') ? name : [],
  );
}

/** What CI reads from a public address at every push, with no secret, does no harm here either. */
export const withoutLiveTests: SuiteSigns['sparing'] = ({ command: { words }, files }, { runs }) => {
  if (!/^cargo (?:\+\S+ )?(?:test|nextest)\b(?!.* --(?:doc|no-run)\b)/.test(words.join(' '))) return undefined;
  const runsAll = (line: string[]): boolean =>
    !line.some((word) => /^--(?:skip|doc|no-run|lib|bins?|test)$/.test(word));
  if (runs.some(({ isBare, isSame, command }) => isBare && (isSame || runsAll(command.words)))) return undefined;
  const sources = files.sources.map((path) => ({ path, code: files.code(path) }));
  const senders = sources.flatMap(({ code }) => (httpClient.test(code) ? sendersIn(code, sendsRequest) : []));
  const live = sources
    .flatMap(({ path, code }) => liveTestsIn(code, senders).map((name) => ({ path, name })))
    .filter(({ name }) => !words.includes(name));
  if (!live[0]) return undefined;
  const skips = [...new Set(live.map(({ name }) => `--skip ${name}`))].join(' ');
  return {
    why: `has tests that use an outside service (${live[0].path})`,
    narrow: (text) => `${text}${text.includes(' -- ') ? '' : ' --'} ${skips}`,
  };
};
