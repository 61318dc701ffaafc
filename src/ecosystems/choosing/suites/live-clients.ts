/** The functions of a program that send a request, and the tests that make them send it to a public address. */
import type { SourceFiles } from '../source-files.ts';
import { address, replacesNetwork, request } from './outside-services.ts';

/** The start of a function or of a method, up to its parameters. Captures the name. */
const functionStart =
  /(?:\b(?:def|function|func|fn) |^func \([^)]*\) |^ *(?:(?:public|private|static|async) )+)(\w+)(?:<[^>\n]*>)?(?=\()/m;
const sendsRequest = new RegExp(String.raw`${request}|\bgit(?:\(\))?\.clone\(`, 'i');
const httpLibrary = /^(?:import|from) (?:aiohttp|httpx|requests)\b/m;
export const sendsAnything = new RegExp(
  String.raw`${sendsRequest.source}|(?:session|client)\.(?:get|post|put|request)\(`,
  'i',
);
const sendsMail = /\bSMTP(?:_SSL)?\(|\baiosmtplib\.send\(|\bsmtp\.SendMail\(|\.sendMail\(/;

export const standIn = new RegExp(
  String.raw`mock|patch|fake|stub|localhost|127\.0\.0\.1|spyOn|\b(?:vi|jest)\.fn\b|\bresponses\.|cassette|${replacesNetwork.source}`,
  'i',
);

export const calls = (code: string, name: string): boolean =>
  code.includes(`${name}(`) && new RegExp(`\\b${name}\\(`).test(code);

/** The functions of one file that send a request, themselves or through each other. */
export function sendersIn(code: string, sends: RegExp): string[] {
  if (!sends.test(code)) return [];
  const [, ...parts] = code.split(functionStart);
  const functions = parts.flatMap((name, at) => (at % 2 === 0 ? { name, body: parts[at + 1] ?? '' } : []));
  const senders = new Set(functions.filter(({ body }) => sends.test(body)).map(({ name }) => name));
  for (const sender of senders)
    for (const { name, body } of functions) if (isTelling(sender) && calls(body, sender)) senders.add(name);
  return [...senders].filter(isTelling);
}

/** A short name, such as `get`, may be that of any other function. */
const isTelling = (name: string): boolean => name.length >= 5;

const addressConstant = new RegExp(`\\b([A-Z_]{3,})(?:: \\w+)? = ${address}`, 'g');

const mailersIn = (code: string): string[] => sendersIn(code, sendsMail);
const clientsIn = (code: string): string[] => sendersIn(code, httpLibrary.test(code) ? sendsAnything : sendsRequest);

/** The mail server is in the person's settings. */
export const callsMailer = (files: SourceFiles, path: string, test: string): boolean =>
  files.ask(mailersIn, path).some((name) => calls(test, name));

/** Whether test code calls a function of a file that sends a request, to an address that either of them names. */
export function callsLiveClient(files: SourceFiles, path: string, test: string): boolean {
  if (!files.has(sendsAnything, path)) return false;
  const client = files.whole.code(path);
  const called = files.ask(clientsIn, path).filter((name) => calls(test, name));
  const lendsAddress = (other: string): boolean =>
    [...files.whole.code(other).matchAll(addressConstant)].some(([, name = '']) => client.includes(name));
  if (called.length === 0) return false;
  if (new RegExp(address).test(client) || files.importsOf(path).some(lendsAddress)) return true;
  return called.some((name) => new RegExp(`\\b${name}\\(\\s*(?:\\w+, *)?${address}`).test(test));
}

/** The names of the variables whose value starts with `start`, or with another such variable. */
export function namesHolding(start: string, code: string): string[] {
  const names = new Set<string>();
  const sign = (): string => [start, ...[...names].map((name) => `${name}\\b`)].join('|');
  for (let round = 0; round < 3; round++)
    for (const [, name = ''] of code.matchAll(
      new RegExp(
        `\\b(\\w+)(?:: \\w+|, \\w+)? +:?= (?:f?["'\`]\\$?\\{|[\\w.]*(?:[jJ]oin|resolve|Path)\\()?(?:\\w+\\.)?(?:${sign()})`,
        'g',
      ),
    ))
      names.add(name);
  return [...names];
}

export const changingMethod = /\b(?:post|put|delete|patch)\b|Method(?:Post|Put|Delete|Patch)|PostForm|\bRequest\(/i;

/** Matches a request that changes something at a public address which this code names. */
function changingRequestIn(code: string): RegExp {
  const target = `\\s*(?:f|\`\\$\\{|f["']\\{)?(?:${[address, ...namesHolding(address, code).map((name) => `${name}\\b`)].join('|')})`;
  const method = `["'](?:POST|PUT|DELETE|PATCH)["']`;
  return new RegExp(
    [
      String.raw`\b(?:requests|httpx|axios|got|ky|http|session|client)\.(?:[pP]ost(?:Form)?|put|delete|patch)\(${target}`,
      String.raw`\bhttp\.NewRequest\w*\((?:[^,\n]+, )?(?:http\.Method(?:Post|Put|Delete|Patch)|${method}),${target}`,
      String.raw`\bfetch\(${target}[^;]{0,200}?\bmethod: ${method}`,
      String.raw`\bRequest\(${target}[^)]*\b(?:data=|method=${method})`,
    ].join('|'),
  );
}

export const changesPublicData = (code: string): boolean => changingRequestIn(code).test(code);

/** The functions of a file that send such a request. */
export const changersIn = (code: string): string[] => sendersIn(code, changingRequestIn(code));
