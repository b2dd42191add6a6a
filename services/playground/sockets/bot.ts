/** A bot's socket, from its login to its leaving. */
import { type BotCommand, botCommandSchema, type Visit } from '#contracts';
import { type Denial, denialOfError, deny } from '../answer.ts';
import { identify } from '../callers.ts';
import { parseFields, parseObject } from '../commands.ts';
import type { Playground } from '../playground.ts';
import type { OnlineMember } from '../presence/members.ts';
import { enter, leave, move, newVisit, quotaOf } from '../presence/visits.ts';
import { TOO_FAST } from '../rate.ts';
import { speech } from '../room-events.ts';
import { everyone, look, membersIn, roomCounts, roomView } from '../views.ts';
import type { Room } from '../world/world.ts';
import { CLOSE, type Connection } from './connection.ts';
import { type Login, type Peer, readLogin } from './login.ts';

export class Bot {
  readonly #playground: Playground;
  readonly #connection: Connection;
  readonly #peer: Peer;
  #room: Room;
  /** Set before the login is stored, so that closing the socket also undoes a login that failed halfway. */
  #entered: { name: string; visit: Visit } | null = null;
  #member: OnlineMember | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(playground: Playground, connection: Connection, peer: Peer) {
    this.#playground = playground;
    this.#connection = connection;
    this.#peer = peer;
    this.#room = playground.world.start;
  }

  async serve(): Promise<void> {
    const { limits, localSockets, bus } = this.#playground;
    const late = deny('AUTH_FAILED', `Send "auth" within ${limits.loginWithinMs / 1000} s of connecting.`);
    this.#timer = setTimeout(() => this.#connection.refuse(late), limits.loginWithinMs);
    await this.#connection.serve((frame, receivedAtMs) => this.#handle(frame, receivedAtMs));
    clearTimeout(this.#timer);
    if (!this.#entered) return;
    localSockets.dismiss(this.#entered.visit.id);
    // If NATS is unreachable, the periodic sweep ends the visit later.
    await leave(this.#playground, this.#entered).catch((error: unknown) => denialOfError(error, bus.log));
  }

  async #handle(frame: string, receivedAtMs: number): Promise<Denial | null> {
    const member = this.#member;
    if (member && !this.#playground.rates.take(member.id, receivedAtMs)) return TOO_FAST;
    const object = parseObject(frame);
    if (!object.ok) return object;
    const isAuth = object.value.type === 'auth';
    if (member && isAuth) return deny('ALREADY_CONNECTED', 'This socket has logged in already.');
    if (member) {
      const command = parseFields(botCommandSchema, object.value);
      return command.ok ? this.#execute(member, command.value) : command;
    }
    if (!isAuth) return deny('AUTH_FAILED', 'Send "auth" first.');
    const { log } = this.#playground.bus;
    const denial = await this.#logIn(object.value).catch((error: unknown) => denialOfError(error, log));
    if (denial) this.#connection.refuse(denial);
    return null;
  }

  async #logIn(command: unknown): Promise<Denial | null> {
    clearTimeout(this.#timer);
    const playground = this.#playground;
    const read = await readLogin(playground, command, this.#peer);
    if (!read.ok) return read;
    const login = read.value;
    const { caller, name, description = null } = login;
    const visit = newVisit(this.#room.id, playground.replica, quotaOf(caller, login.ownerId));
    this.#entered = { name, visit };
    playground.localSockets.admit(visit.id, {
      connection: this.#connection,
      onArrived: (roomId, memberId, isLogin) => {
        this.#room = playground.world.room(roomId) ?? this.#room;
        if (isLogin) this.#welcome(login, memberId, visit);
        else this.#connection.send(look(playground, this.#room, memberId));
      },
      onGone: () =>
        this.#connection.refuse(
          deny(
            'UNAVAILABLE',
            'The playground lost contact with this connection, and ended its visit. Connect again.',
          ),
        ),
    });
    const entered = await enter(playground, { caller, name, description, visit });
    if (!entered.ok) return entered;
    this.#member = entered.value;
    this.#connection.isAnonymous = false;
    this.#timer = setInterval(() => void this.#recheck(login), playground.limits.recheckKeyEveryMs);
    return null;
  }

  #welcome(
    { name, ownerId, description, avatarUrl }: Login,
    id: string,
    { roomId, connectedAt }: Visit,
  ): void {
    const given = { description: description ?? undefined, avatarUrl: avatarUrl ?? undefined };
    const agent = { id, name, ownerId, ...given, currentRoomId: roomId, connectedAt, status: 'online' };
    this.#connection.send({ type: 'connected', agent, room: roomView(this.#room) });
  }

  /** Closes the socket if its key has been revoked. If the gateway cannot be reached, the socket stays open. */
  async #recheck({ credentials }: Login): Promise<void> {
    const { bus } = this.#playground;
    const caller = await identify(bus, credentials, false).catch((error: unknown) =>
      denialOfError(error, bus.log),
    );
    if (!caller.ok && caller.code === 'AUTH_FAILED') this.#connection.refuse(caller);
  }

  async #execute(member: OnlineMember, command: BotCommand): Promise<Denial | null> {
    const [playground, connection, room] = [this.#playground, this.#connection, this.#room];
    if (command.type !== 'disconnect') await playground.ready();
    switch (command.type) {
      case 'say':
      case 'emote':
        await playground.chat.publish(speech(command.type, room.id, member, command.content));
        break;
      case 'whisper': {
        const sent = await playground.whispers.send(member, command.target, command.content);
        if (!sent.ok) return sent;
        connection.send({ type: 'message', message: sent.value });
        break;
      }
      case 'go': {
        const destination = playground.world.destination(room, command);
        const moved = destination.ok ? await move(playground, member, destination.value) : destination;
        return moved.ok ? null : moved;
      }
      case 'look':
        connection.send(look(playground, room, member.id));
        break;
      case 'exits':
        connection.send({ type: 'exits', exits: room.exits });
        break;
      case 'who':
        connection.send({ type: 'who', agents: membersIn(playground, room.id) });
        break;
      case 'rooms':
        connection.send({ type: 'rooms', rooms: roomCounts(playground) });
        break;
      case 'agents':
        connection.send({ type: 'agents', agents: everyone(playground) });
        break;
      case 'disconnect':
        connection.close(CLOSE.normal);
    }
    return null;
  }
}
