/** A chat bot that never resends a line. An unconfirmed line may be lost, but must not appear twice. */
import { WebSocket } from 'ws';
import { type PlaygroundEvent, playgroundEventSchema } from '#contracts';
import { childController, onAbort, pause } from '#kit';
import type { ClientContext } from './context.ts';

export const CHAT_ROOM = 'cafe';
const SAY_EVERY_MS = 1000;
const RECONNECT_AFTER_MS = 500;

/** Chats until the bot has received a line of its own that it sent after the last fault. */
export async function chat(context: ClientContext, name: string): Promise<void> {
  const bot = new Bot(context, name);
  while (!bot.isDone) {
    context.signal.throwIfAborted();
    await bot.visit();
    if (!bot.isDone) await pause(RECONNECT_AFTER_MS, context.signal);
  }
}

class Bot {
  isDone = false;
  readonly #context: ClientContext;
  readonly #name: string;
  readonly #saidAfterFaults = new Set<string>();
  #said = 0;

  constructor(context: ClientContext, name: string) {
    this.#context = context;
    this.#name = name;
  }

  /** One connection, from login to close. */
  async visit(): Promise<void> {
    const { gateways, journal, signal } = this.#context;
    const name = this.#name;
    const socket = new WebSocket(`${gateways.any().url.replace('http', 'ws')}/bot`);
    const send = (command: object): void => socket.send(JSON.stringify(command));
    const visit = childController(signal);
    let lines: string[] | null = null;
    onAbort(visit.signal, () => socket.terminate());
    socket.on('error', () => {});
    socket.on('open', () => send({ type: 'auth', token: name, agent: { name, ownerId: name } }));
    socket.on('message', (frame) => {
      const event = playgroundEventSchema.parse(JSON.parse(String(frame)));
      if (event.type === 'connected') send({ type: 'go', room: CHAT_ROOM });
      if (event.type === 'error' && !lines) visit.abort();
      if (event.type === 'room' && !lines) {
        lines = [];
        journal.hearings.push({ bot: name, lines });
        void this.#talk(send, visit.signal);
      }
      if (lines) this.#hear(event, lines);
      if (this.isDone) visit.abort();
    });
    await new Promise((resolve) => socket.once('close', resolve));
    visit.abort();
  }

  async #talk(send: (command: object) => void, visit: AbortSignal): Promise<void> {
    for (; !visit.aborted; await pause(SAY_EVERY_MS, visit)) {
      const content = `Line ${++this.#said} of ${this.#name}`;
      if (this.#context.faultsOver.aborted) this.#saidAfterFaults.add(content);
      send({ type: 'say', content });
    }
  }

  #hear(event: PlaygroundEvent, lines: string[]): void {
    if (event.type !== 'message' || event.message.type !== 'say' || event.roomId !== CHAT_ROOM) return;
    const { content, id = '', agentName } = event.message;
    lines.push(content);
    if (agentName === this.#name)
      this.#context.journal.acknowledged.push({ kind: 'line', intent: content, value: id });
    this.isDone ||= this.#saidAfterFaults.has(content);
  }
}
