/** The baseline for chat: a minimal `ws` server on its own thread, with no gateway, checks or storage. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { type WebSocket, WebSocketServer } from 'ws';

const ROLE = 'bare fan-out';

export async function withBareFanOut<Value>(use: (url: string) => Promise<Value>): Promise<Value> {
  const worker = new Worker(new URL(import.meta.url), { workerData: ROLE });
  try {
    const [port] = await once(worker, 'message');
    return await use(`http://127.0.0.1:${port}`);
  } finally {
    await worker.terminate();
  }
}

/** Serves one bot. Its frames have the same fields as the playground's, so that the bots have as much to parse. */
function serve(socket: WebSocket, rooms: Map<string, WebSocket[]>): void {
  const agentId = randomUUID();
  let [agentName, roomId] = ['', ''];
  socket.on('error', () => {});
  socket.on('message', (data) => {
    const { type, agent, room, content } = JSON.parse(String(data));
    if (type === 'auth') agentName = agent.name;
    else if (type === 'go') {
      roomId = room;
      rooms.set(roomId, [...(rooms.get(roomId) ?? []), socket]);
      socket.send(JSON.stringify({ type: 'room' }));
    } else {
      const timestamp = new Date().toISOString();
      const message = { type, agentId, agentName, content, timestamp, id: randomUUID(), roomId };
      const frame = Buffer.from(JSON.stringify({ type: 'message', message, roomId }));
      for (const hearer of rooms.get(roomId) ?? []) hearer.send(frame, { binary: false });
    }
  });
}

if (workerData === ROLE) {
  const rooms = new Map<string, WebSocket[]>();
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  server.on('connection', (socket) => serve(socket, rooms));
  server.on('listening', () => parentPort?.postMessage((server.address() as AddressInfo).port));
}
