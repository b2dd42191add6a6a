/**
 * The sockets that this replica holds. A bot's socket switches rooms when its own arrival or departure is read from
 * the log, so it gets each message of a room exactly once.
 */
import type { ChatMessage, RoomEvent } from '#contracts';
import { broadcastOf } from './room-events.ts';
import type { Connection } from './sockets/connection.ts';

export interface BotSocket {
  connection: Connection;
  /** Called when the bot's arrival is read from the log, before it is sent any message of the new room. */
  onArrived(roomId: string, memberId: string, isLogin: boolean): void;
  onGone(): void;
}

export interface Spectator {
  connection: Connection;
  wants(event: RoomEvent): boolean;
}

export class LocalSockets {
  readonly spectators = new Set<Spectator>();
  readonly #bots = new Map<string, BotSocket>();
  readonly #rooms = new Map<string, Set<BotSocket>>();

  get botCount(): number {
    return this.#bots.size;
  }

  admit(visitId: string, bot: BotSocket): void {
    this.#bots.set(visitId, bot);
  }

  dismiss(visitId: string): void {
    const bot = this.#bots.get(visitId);
    this.#bots.delete(visitId);
    if (bot) for (const bots of this.#rooms.values()) bots.delete(bot);
  }

  /** The visit's socket, if this replica holds it and it is open. */
  connectionOf(visitId: string): Connection | null {
    const connection = this.#bots.get(visitId)?.connection;
    return connection?.isOpen ? connection : null;
  }

  broadcast(event: RoomEvent, message: ChatMessage): void {
    const roomId = event.subject;
    const bots = this.#rooms.get(roomId) ?? new Set();
    this.#rooms.set(roomId, bots);
    const mover = 'visit_id' in event.data ? this.#bots.get(event.data.visit_id) : undefined;
    if (mover) bots.delete(mover);

    const frame = Buffer.from(JSON.stringify(broadcastOf(event, message)));
    for (const { connection } of bots) connection.sendFrame(frame);
    for (const spectator of this.spectators)
      if (spectator.wants(event)) spectator.connection.sendFrame(frame);

    if (mover && event.type === 'agora.room.arrived') {
      bots.add(mover);
      mover.onArrived(roomId, event.data.member.id, event.data.from === null);
    }
    if (event.type === 'agora.room.left' && event.data.to === null) mover?.onGone();
  }
}
