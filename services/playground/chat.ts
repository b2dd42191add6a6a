/** This replica's view of the ROOMS log. A message is sent to a room's sockets only after it is read back from the log. */
import { LRUCache } from 'lru-cache';
import { type ChatMessage, ROOM_LOG, type RoomEvent } from '#contracts';
import { type Bus, EventLog, LogFollower, readLast } from '#kit';
import { chatMessageOf } from './room-events.ts';
import type { World } from './world/world.ts';

export const MAX_HISTORY = 100;
const MAX_KNOWN_EVENTS = 50_000;

type Listener = (event: RoomEvent, message: ChatMessage) => void;

export class Chat {
  readonly follower: LogFollower<RoomEvent>;
  readonly #log: EventLog<RoomEvent>;
  readonly #histories = new Map<string, ChatMessage[]>();
  readonly #clocksMs = new Map<string, number>();
  readonly #known = new LRUCache<string, true>({ max: MAX_KNOWN_EVENTS });
  readonly #listeners: Listener[] = [];

  constructor(bus: Bus, world: World) {
    this.#log = new EventLog(bus, ROOM_LOG);
    this.follower = new LogFollower(bus, this.#log, {
      load: async (lastSeq) => {
        const rooms = world.rooms.map(({ id }) => readLast(this.#log, id, MAX_HISTORY, lastSeq));
        for (const event of (await Promise.all(rooms)).flat()) this.#remember(event);
      },
      onEvent: (event) => {
        const message = this.#remember(event);
        for (const listener of this.#listeners) listener(event, message);
      },
    });
  }

  onEvent(listener: Listener): void {
    this.#listeners.push(listener);
  }

  /** Resolves once the event is stored, and this replica has sent it to the room's sockets. */
  async publish(event: RoomEvent): Promise<void> {
    await this.follower.reach(await this.#log.publish(event.subject, event));
  }

  /** Like `publish`, for events that another replica or an earlier try may have stored already. */
  async publishOnce(events: readonly RoomEvent[]): Promise<void> {
    for (const event of events) {
      await this.follower.reach(await this.#log.publish(event.subject, event, event.id));
      this.#known.set(event.id, true);
    }
  }

  /** The events that may not be stored yet, and are recent enough for NATS to drop them as duplicates if they are. */
  unpublished(events: readonly RoomEvent[]): RoomEvent[] {
    const oldestMs = Date.now() - ROOM_LOG.dedupeMs * 0.9;
    return events.filter(({ id, time }) => !this.#known.has(id) && Date.parse(time) > oldestMs);
  }

  recent(roomId: string, count: number = MAX_HISTORY): ChatMessage[] {
    const oldest = new Date(Date.now() - ROOM_LOG.maxAgeMs).toISOString();
    return (this.#histories.get(roomId) ?? []).slice(-count).filter(({ timestamp }) => timestamp > oldest);
  }

  /** Returns a timestamp later than the room's previous one, so that a client polling by time misses no message. */
  stamp(roomId: string, time: string): string {
    const ms = Math.max(Date.parse(time), (this.#clocksMs.get(roomId) ?? 0) + 1);
    this.#clocksMs.set(roomId, ms);
    return new Date(ms).toISOString();
  }

  #remember(event: RoomEvent): ChatMessage {
    const message = chatMessageOf(event, this.stamp(event.subject, event.time));
    const history = this.#histories.get(event.subject) ?? [];
    if (history.push(message) > MAX_HISTORY) history.shift();
    this.#histories.set(event.subject, history);
    if (message.type !== 'say' && message.type !== 'emote') this.#known.set(event.id, true);
    return message;
  }
}
