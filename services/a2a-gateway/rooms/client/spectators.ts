/** Follows a member through `/spectate`, so that a context can hear the member's reply without changing rooms. */
import type { ChatMessage } from '#contracts';
import { childController, onAbort, pause } from '#kit';
import type { Playground } from './playground.ts';
import { openSocket } from './socket.ts';

const MAX_SPECTATORS = 200;
/** The most spectator sockets for one caller, so that its unanswered whispers cannot use up all of them. */
const MAX_SPECTATORS_PER_CALLER = 20;
const FOLLOW_WITHIN_MS = 2000;

export class Spectators {
  readonly #playground: Playground;
  readonly #open = new Set<{ callerId: string }>();

  constructor(playground: Playground) {
    this.#playground = playground;
  }

  /** Follows the member until the signal aborts. Resolves to true once following has begun, or false on failure. */
  async follow(
    callerId: string,
    agentId: string,
    signal: AbortSignal,
    onMessage: (message: ChatMessage) => void,
  ): Promise<boolean> {
    const own = [...this.#open].filter((each) => each.callerId === callerId);
    if (this.#open.size >= MAX_SPECTATORS || own.length >= MAX_SPECTATORS_PER_CALLER) return false;
    const entry = { callerId };
    this.#open.add(entry);
    onAbort(signal, () => this.#open.delete(entry));
    const endpoint = await this.#playground.endpoint('/spectate');
    if (!endpoint.ok) return false;
    const opened = await openSocket(endpoint.value, (event) => {
      if (event.type === 'message' && event.message.agentId === agentId) onMessage(event.message);
    });
    if (!opened.ok) return false;
    const socket = opened.value;
    onAbort(signal, () => socket.terminate());
    socket.send(JSON.stringify({ type: 'follow', agentId }), () => {});
    // `follow` has no answer. Frames are handled in order, so a pong shows that `follow` has been handled.
    const following = childController(signal);
    socket.once('pong', () => following.abort()).ping(undefined, undefined, () => {});
    await pause(FOLLOW_WITHIN_MS, following.signal);
    following.abort();
    return true;
  }
}
