/** The functions of a program that send a request, and the tests that make them send it to a public address. */
import { address, request } from './outside-services.ts';

/** The start of a function or of a method, up to its parameters. Captures the name. */
const functionStart =
  /(?:\b(?:def|function|func|fn) |^ *(?:(?:public|private|static|async) )+)(\w+)(?:<[^>\n]*>)?(?=\()/m;
const sendsRequest = new RegExp(String.raw`${request}|\bgit(?:\(\))?\.clone\(`, 'i');
const sendsMail = /\bSMTP(?:_SSL)?\(|\baiosmtplib\.send\(|\bsmtp\.SendMail\(|\.sendMail\(/;
const hasStandIn = /mock|patch|fake|stub|localhost|127\.0\.0\.1/i;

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

/** Whether a test without any stand-in calls a function that sends a request, to an address that either of them names. */
export function callsLiveClient(client: string, context: string): boolean {
  if (hasStandIn.test(context)) return false;
  // The mail server is in the person's settings.
  if (sendersIn(client, sendsMail).some((name) => calls(context, name))) return true;
  const namesAddress = new RegExp(address).test(client);
  return sendersIn(client, sendsRequest).some((name) =>
    namesAddress ? calls(context, name) : new RegExp(`\\b${name}\\(\\s*(?:\\w+, *)?${address}`).test(context),
  );
}
