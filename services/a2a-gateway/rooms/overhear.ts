/** Hears what a member says in its room, as a spectator, so that the context need not leave its own. */
import type { ChatMessage } from '#contracts';
import { childController, onAbort, pause } from '#kit';
import { openSocket } from './socket.ts';
import type { Venue } from './venue.ts';

const MAX_SPECTATORS = 200;
const FOLLOW_WITHIN_MS = 2000;

export class Spectators {
  readonly #venue: Venue;
  #open = 0;

  constructor(venue: Venue) {
    this.#venue = venue;
  }

  /** Resolves once it is following, and goes on until the signal aborts. False if it cannot. */
  async follow(agentId: string, signal: AbortSignal, hear: (message: ChatMessage) => void): Promise<boolean> {
    if (this.#open >= MAX_SPECTATORS) return false;
    this.#open++;
    onAbort(signal, () => this.#open--);
    const door = await this.#venue.door('/spectate');
    if (!door.ok) return false;
    const opened = await openSocket(door.value, (event) => {
      if (event.type === 'message' && event.message.agentId === agentId) hear(event.message);
    });
    if (!opened.ok) return false;
    const socket = opened.value;
    onAbort(signal, () => socket.terminate());
    socket.send(JSON.stringify({ type: 'follow', agentId }), () => {});
    // `follow` has no answer, but frames are read in order.
    const following = childController(signal);
    socket.once('pong', () => following.abort()).ping(undefined, undefined, () => {});
    await pause(FOLLOW_WITHIN_MS, following.signal);
    following.abort();
    return true;
  }
}
