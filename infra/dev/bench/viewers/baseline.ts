/** The baseline for viewers: a plain SSE server in its own process, which sends each POST's body to every viewer. */
import { createServer, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';

const viewers = new Set<ServerResponse>();

const server = createServer(async (request, response) => {
  if (request.method === 'GET') {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
    response.write('retry: 1000\n\n');
    viewers.add(response);
    response.on('close', () => viewers.delete(response));
    return;
  }
  const frames = await buffer(request);
  for (const viewer of viewers) viewer.write(frames);
  response.end();
});
server.listen(0, '127.0.0.1', () => process.send?.(server.address()));
process.once('disconnect', () => process.exit());
