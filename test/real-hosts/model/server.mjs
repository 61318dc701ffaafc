// A model on loopback that plays a script and remembers what it was sent.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readAll } from 'node:stream/consumers';

/** Every string in a request, so that a test can search it without knowing the API or JSON's escapes. */
function stringsIn(value) {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(stringsIn) : [];
}

/**
 * `api` is one of ./apis.mjs. `nextMove(request)` gives `{ text }` or `{ tool, input }` for each request of an agent;
 * a request that offers no tools is the host's own business, such as a title for the chat.
 */
export async function startModel(api, nextMove) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const raw = await readAll(incoming);
    const body = raw.startsWith('{') ? JSON.parse(raw) : {};
    const request = { url: incoming.url, text: stringsIn(body).join('\n'), body };
    const serial = requests.push(request);
    if (!api.path.test(incoming.url)) return response.writeHead(404).end('{}');

    const move = body.tools?.length ? await nextMove(request) : { text: '{}' };
    const { whole, events } = api.reply(move, serial, request);
    if (whole) return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(whole));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) {
      const name = event.type ? `event: ${event.type}\n` : '';
      response.write(`${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
