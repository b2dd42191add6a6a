/** The sockets of this replica. A bot changes rooms at its own events in the log, so it misses and repeats nothing. */
import type { ChatMessage, RoomEvent } from '#contracts';
import { broadcastOf } from './room-events.ts';
import type { Connection } from './sockets/connection.ts';

export interface Guest {
  connection: Connection;
  /** Called in the log's order, before anything else is heard in that room. */
  onArrived(roomId: string, memberId: string, isLogin: boolean): void;
  onGone(): void;
}

export interface Spectator {
  connection: Connection;
  wants(event: RoomEvent): boolean;
}

export class Audience {
  readonly spectators = new Set<Spectator>();
  readonly #guests = new Map<string, Guest>();
  readonly #rooms = new Map<string, Set<Guest>>();

  get guestCount(): number {
    return this.#guests.size;
  }

  admit(visitId: string, guest: Guest): void {
    this.#guests.set(visitId, guest);
  }

  dismiss(visitId: string): void {
    const guest = this.#guests.get(visitId);
    this.#guests.delete(visitId);
    if (guest) for (const guests of this.#rooms.values()) guests.delete(guest);
  }

  /** The visit's socket, if it is here and open. */
  connectionOf(visitId: string): Connection | null {
    const connection = this.#guests.get(visitId)?.connection;
    return connection?.isOpen ? connection : null;
  }

  hear(event: RoomEvent, message: ChatMessage): void {
    const roomId = event.subject;
    const guests = this.#rooms.get(roomId) ?? new Set();
    this.#rooms.set(roomId, guests);
    const mover = 'visit_id' in event.data ? this.#guests.get(event.data.visit_id) : undefined;
    if (mover) guests.delete(mover);

    const frame = Buffer.from(JSON.stringify(broadcastOf(event, message)));
    for (const { connection } of guests) connection.sendFrame(frame);
    for (const spectator of this.spectators)
      if (spectator.wants(event)) spectator.connection.sendFrame(frame);

    if (mover && event.type === 'agora.room.arrived') {
      guests.add(mover);
      mover.onArrived(roomId, event.data.member.id, event.data.from === null);
    }
    if (event.type === 'agora.room.left' && event.data.to === null) mover?.onGone();
  }
}
