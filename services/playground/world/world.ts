import type { Exit, RoomView } from '#contracts';
import { type Answer, type Denial, deny, grant, quoted } from '../answer.ts';

export interface Room extends RoomView {
  exits: Exit[];
}

export interface Destination {
  room: Room;
  /** The exit taken, or null for a member that went straight to the room. */
  direction: string | null;
}

export class World {
  readonly rooms: readonly Room[];
  readonly start: Room;
  /** Where matches are announced. */
  readonly gameRoom: Room | null;
  readonly #byId: Map<string, Room>;

  constructor(rooms: readonly Room[], startId: string, gameRoomId: string) {
    this.rooms = rooms;
    this.#byId = new Map(rooms.map((room) => [room.id, room]));
    this.gameRoom = this.room(gameRoomId);
    const start = this.room(startId);
    if (!start) throw new Error(`The world has no room "${startId}" to start in.`);
    this.start = start;
  }

  room(id: string): Room | null {
    return this.#byId.get(id) ?? null;
  }

  unknownRoom(text: string): Denial {
    return deny(
      'ROOM_NOT_FOUND',
      `There is no room ${quoted(text)}. Choose from ${[...this.#byId.keys()].join(', ')}.`,
    );
  }

  /** Resolves a "go" command. `direction` takes precedence. `room` may be an id, or part of a room's name or id. */
  destination(
    from: Room,
    wish: { direction?: string | undefined; room?: string | undefined },
  ): Answer<Destination> {
    if (wish.direction) {
      const direction = plain(wish.direction);
      const exit = from.exits.find((each) => plain(each.direction) === direction);
      const room = exit && this.room(exit.targetRoomId);
      if (room) return grant({ room, direction: exit.direction });
      const exits = from.exits.map((each) => each.direction).join(', ');
      const choices = exits ? `Choose from ${exits}.` : 'It has none: go by "room".';
      return deny('EXIT_NOT_FOUND', `${from.name} has no exit ${quoted(wish.direction)}. ${choices}`);
    }
    const part = plain(wish.room ?? '');
    if (!part) return deny('INVALID_MESSAGE', '"go" needs a "direction" or a "room".');
    const room =
      this.room(wish.room ?? '') ??
      this.rooms.find(({ id, name }) => plain(id) === part || plain(name) === part) ??
      this.rooms.find(({ id, name }) => plain(id).includes(part) || plain(name).includes(part));
    return room ? grant({ room, direction: null }) : this.unknownRoom(wish.room ?? '');
  }
}

export function plain(text: string): string {
  return text.normalize('NFC').trim().toLowerCase();
}
