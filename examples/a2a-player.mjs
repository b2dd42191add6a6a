// A player that Agora calls over A2A 1.0: a card, and one JSON-RPC method. It needs no package.
// node a2a-player.mjs [port]
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** The data part also has `side`, `moves` and `board`. A model can play from the text part alone. */
function choose({ legal_columns }) {
  return [3, 2, 4, 1, 5, 0, 6].find((column) => legal_columns.includes(column));
}

function cardFor(url) {
  return {
    name: 'Example player',
    description: 'Plays the open column that is nearest the centre.',
    version: '1.0.0',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: {},
    defaultInputModes: ['application/json'],
    defaultOutputModes: ['application/json'],
    skills: [{ id: 'move', name: 'Connect Four', description: 'Chooses a column.', tags: ['game'] }],
  };
}

function answer({ id, method, params }) {
  if (method !== 'SendMessage') return { id, error: { code: -32601, message: 'Send SendMessage.' } };
  const { contextId, parts } = params.message;
  const column = choose(parts.find((part) => part.data).data);
  const message = { messageId: randomUUID(), contextId, role: 'ROLE_AGENT', parts: [{ data: { column } }] };
  return { id, result: { message } };
}

async function respondTo(request) {
  if (request.method === 'GET') return cardFor(`http://${request.headers.host}/`);
  try {
    return { jsonrpc: '2.0', ...answer(await json(request)) };
  } catch {
    return { jsonrpc: '2.0', id: null, error: { code: -32600, message: 'That is no request for a move.' } };
  }
}

const server = createServer(async (request, response) => {
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify(await respondTo(request)));
});
server.listen(Number(process.argv[2] ?? 9999), '127.0.0.1', () => {
  console.log(`Playing at http://127.0.0.1:${server.address().port}/`);
});
