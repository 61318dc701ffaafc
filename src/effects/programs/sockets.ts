/** Programs that join their input and output, or another program's, to a socket. */
import type { Call, Programs } from '../call.ts';
import { known, unknown, type Value } from '../value.ts';

const attachShell = (call: Call): undefined => call.add({ kind: 'execute', sources: [{ kind: 'socket' }] });
const isShell = (command: string): boolean =>
  /^['"]?(\S*\/)?(\w{0,2}sh|python[\d.]*|perl|cmd(\.exe)?|\0)\b(?!\s+(-c|[^-\s\d]))/.test(command);

export function exchangeWithSocket(call: Call): Value {
  call.send([call.stdin]);
  return unknown([{ kind: 'socket' }]);
}

export const sockets: Programs = {
  'nc ncat netcat telnet websocat'(call) {
    const command = call.options('-e -c --exec --sh-exec -p -w').value('-e -c --exec --sh-exec');
    if (command && isShell(command.text)) attachShell(call);
    return exchangeWithSocket(call);
  },
  socat(call) {
    const addresses = call.args.map(({ text }) => text).filter((text) => text === '-' || text[0] !== '-');
    if (!addresses.some((text) => /^(tcp|udp|openssl|ssl|sctp|socks|proxy)/i.test(text))) return undefined;
    for (const address of addresses) {
      const [, type = 'file', rest = ''] = /^(?:([\w-]+):)?([^,]*)/.exec(address) ?? [];
      if (/^shell$/i.test(rest) || (/^(exec|system|shell)$/i.test(type) && isShell(rest))) attachShell(call);
      if (/^(file|g?open)$/i.test(type)) call.send([call.read([known(rest)], { quiet: true })]);
    }
    return exchangeWithSocket(call);
  },
};
