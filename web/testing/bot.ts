/** A bot on the Playground's WebSocket, until the test ends. */
import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { type BotCommand, type ChatMessage, playgroundEventSchema } from '#contracts';

export interface Bot {
  send(command: BotCommand): void;
  heard: ChatMessage[];
}

export async function connectBot(url: string, name: string, token: string): Promise<Bot> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/bot`);
  onTestFinished(() => socket.close());
  const bot: Bot = { send: (command) => socket.send(JSON.stringify(command)), heard: [] };
  let isIn = false;
  socket.on('message', (frame) => {
    const event = playgroundEventSchema.parse(JSON.parse(String(frame)));
    if (event.type === 'connected') isIn = true;
    if (event.type === 'message') bot.heard.push(event.message);
  });
  await once(socket, 'open');
  bot.send({ type: 'auth', token, agent: { name, ownerId: name } });
  await vi.waitUntil(() => isIn, { timeout: 30_000, interval: 10 });
  return bot;
}
