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
  const { gateways, journal, faultsOver, signal } = context;
  const saidAfterFaults = new Set<string>();
  let said = 0;
  let isDone = false;

  async function talk(send: (command: object) => void, visit: AbortSignal): Promise<void> {
    for (; !visit.aborted; await pause(SAY_EVERY_MS, visit)) {
      const content = `Line ${++said} of ${name}`;
      if (faultsOver.aborted) saidAfterFaults.add(content);
      send({ type: 'say', content });
    }
  }

  function hear(event: PlaygroundEvent, lines: string[]): void {
    if (event.type !== 'message' || event.message.type !== 'say' || event.roomId !== CHAT_ROOM) return;
    const { content, id = '', agentName } = event.message;
    lines.push(content);
    if (agentName === name) journal.acknowledged.push({ kind: 'line', intent: content, value: id });
    isDone ||= saidAfterFaults.has(content);
  }

  // Each pass is one connection, from login to close.
  while (!isDone) {
    signal.throwIfAborted();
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
        void talk(send, visit.signal);
      }
      if (lines) hear(event, lines);
      if (isDone) visit.abort();
    });
    await new Promise((resolve) => socket.once('close', resolve));
    visit.abort();
    if (!isDone) await pause(RECONNECT_AFTER_MS, signal);
  }
}
