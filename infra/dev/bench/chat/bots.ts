/** Bots that speak on a fixed schedule, however slow the server is, and measure the delay of every line they receive. */
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { pause } from '#kit';
import { Random } from '../../chaos/random.ts';

export const TALK_SECONDS = 20;
const LINE_CHARS = 120;
const JOIN_WITHIN_MS = 30_000;
const JOINING_AT_ONCE = 10;
/** A line that has not arrived this long after the last was sent counts as lost. */
const LATE_AFTER_MS = 10_000;
const LOOK_EVERY_MS = 100;

export interface Crowd {
  bots: number;
  rooms: readonly string[];
  sayEveryMs: number;
}

export interface Tally {
  said: number;
  /** The expected deliveries: each line once for each bot in its room, the speaker included. */
  expected: number;
  /** Lines that a bot heard twice or from another room, and errors. */
  wrong: number;
  delaysMs: number[];
}

interface Bot {
  socket: WebSocket;
  room: string;
}

export async function chatAt(url: string, { bots: count, rooms, sayEveryMs }: Crowd): Promise<Tally> {
  const bots: Bot[] = [];
  try {
    while (bots.length < count) {
      const batch = Array.from({ length: Math.min(JOINING_AT_ONCE, count - bots.length) }, () => {
        const room = rooms[bots.length % rooms.length] ?? '';
        const bot = { socket: new WebSocket(`${url.replace('http', 'ws')}/bot`), room };
        return join(bot, `bot-${bots.push(bot)}`);
      });
      await Promise.all(batch);
    }
    return await talk(bots, sayEveryMs);
  } finally {
    for (const { socket } of bots) socket.terminate();
  }
}

async function join({ socket, room }: Bot, name: string): Promise<void> {
  const signal = AbortSignal.timeout(JOIN_WITHIN_MS);
  socket.on('error', () => {});
  await once(socket, 'open', { signal });
  socket.send(JSON.stringify({ type: 'auth', token: name, agent: { name, ownerId: name } }));
  socket.send(JSON.stringify({ type: 'go', room }));
  await new Promise<void>((resolve, reject) => {
    signal.onabort = () => reject(new Error(`${name} did not get into ${room}.`));
    socket.on('message', (data) => {
      const { type, message } = JSON.parse(String(data));
      if (type === 'error') reject(new Error(`${name} was refused: ${message}`));
      if (type === 'room') resolve();
    });
  });
  socket.removeAllListeners('message');
}

async function talk(bots: Bot[], sayEveryMs: number): Promise<Tally> {
  const tally: Tally = { said: 0, expected: 0, wrong: 0, delaysMs: [] };
  const lines: { sentAt: number; unheardBy: Set<Bot> }[] = [];
  for (const bot of bots) {
    bot.socket.on('message', (data) => {
      const { type, message } = JSON.parse(String(data));
      if (type === 'arrive' || type === 'leave') return;
      const line = type === 'message' ? lines[Number.parseInt(message.content, 10)] : undefined;
      if (line?.unheardBy.delete(bot)) tally.delaysMs.push(performance.now() - line.sentAt);
      else tally.wrong++;
    });
  }
  const startedAt = performance.now();
  for (const { bot, atMs } of schedule(bots, sayEveryMs)) {
    const waitMs = startedAt + atMs - performance.now();
    if (waitMs > 0) await pause(waitMs);
    const unheardBy = new Set(bots.filter(({ room }) => room === bot.room));
    tally.expected += unheardBy.size;
    lines.push({ sentAt: performance.now(), unheardBy });
    bot.socket.send(JSON.stringify({ type: 'say', content: `${tally.said++} `.padEnd(LINE_CHARS, 'x') }));
  }
  const lateAt = performance.now() + LATE_AFTER_MS;
  do await pause(LOOK_EVERY_MS);
  while (tally.delaysMs.length < tally.expected && performance.now() < lateAt);
  return tally;
}

/** Each bot speaks once per period, at a seeded random moment, so that lines arrive in bursts as real ones do. */
function schedule(bots: Bot[], sayEveryMs: number): { bot: Bot; atMs: number }[] {
  const random = new Random(1, 'chat');
  const periods = Math.ceil((TALK_SECONDS * 1000) / sayEveryMs);
  return Array.from({ length: periods }, (_, period) =>
    bots.map((bot) => ({ bot, atMs: period * sayEveryMs + random.between(0, Math.floor(sayEveryMs)) })),
  )
    .flat()
    .sort((a, b) => a.atMs - b.atMs);
}
