/** A Playground bot on a real socket, as outsiders write them. */
import { once } from 'node:events';
import { onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import type { ChatMessage } from '#contracts';

export interface Bot {
  /** What others said. */
  heard: ChatMessage[];
  /** Resolves once the Playground has answered with an event of this type. */
  send(command: object, answer: string): Promise<void>;
  say(content: string): Promise<void>;
}

export async function startBot(
  url: string,
  token: string,
  name: string,
  react: (message: ChatMessage) => object | false = () => false,
): Promise<Bot> {
  const socket = new WebSocket(`${url}/bot`);
  const heard: ChatMessage[] = [];
  const answers: string[] = [];
  socket.on('message', (frame) => {
    const { type, message } = JSON.parse(String(frame));
    if (type !== 'message' || message.agentName === name) return void answers.push(type);
    heard.push(message);
    const reply = react(message);
    if (reply) socket.send(JSON.stringify(reply));
  });
  const closed = once(socket, 'close');
  onTestFinished(async () => {
    socket.close();
    await closed;
  });
  await once(socket, 'open');
  const send = async (command: object, answer: string): Promise<void> => {
    const before = answers.length;
    socket.send(JSON.stringify(command));
    await vi.waitUntil(() => answers.includes(answer, before), { timeout: 30_000, interval: 5 });
  };
  await send(
    { type: 'auth', token, agent: { name, ownerId: name, description: `${name}, a bot.` } },
    'connected',
  );
  return { heard, send, say: (content) => send({ type: 'say', content }, 'message') };
}
