/** The user's own connection to the rooms. Replies carry no request id, so commands are sent one at a time. */
import type { BotCommand, PlaygroundEvent } from '#contracts';
import { type Line, MAX_LINES } from './lines.ts';
import { openSocket, type Socket } from './socket.ts';

const ANSWER_WITHIN_MS = 10_000;
const LOST = 'The connection to the Playground was lost. Try again.';

export type Speech = Extract<BotCommand, { content: string }>;

export interface RoomClientState {
  /** The user's identity and room, from joining until leaving. They are kept when the connection is lost. */
  member: { id: string; name: string; roomId: string } | null;
  isConnected: boolean;
  /** Why the Playground closed the connection, or refused a reconnect. */
  refusal: string | null;
  whispers: readonly Line[];
}

interface Pending {
  command: BotCommand;
  settle(problem: string | null): void;
}

export class RoomClient {
  #state: RoomClientState = { member: null, isConnected: false, refusal: null, whispers: [] };
  #socket: Socket | null = null;
  #pending: Pending | null = null;
  #queue: Promise<unknown> = Promise.resolve();
  readonly #watchers = new Set<() => void>();

  readonly state = (): RoomClientState => this.#state;

  readonly watch = (watcher: () => void): (() => void) => {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  };

  /** Joins a room under this name. Like `speak`, it rejects with an error whose message can be shown to the user. */
  join(name: string, roomId: string): Promise<void> {
    return this.#enqueue(() => this.#enter(name, roomId));
  }

  /** Sends a message, first reconnecting and moving to the room if needed. A whisper needs no move. */
  speak(speech: Speech, roomId: string): Promise<void> {
    return this.#enqueue(async () => {
      const { member } = this.#state;
      if (!member) throw new Error('You have left. Join again to speak.');
      await this.#enter(member.name, speech.type === 'whisper' ? member.roomId : roomId);
      await this.#ask(speech);
    });
  }

  /** Rejoins the user's room after a lost connection. */
  rejoin(): Promise<void> {
    return this.#enqueue(async () => {
      const { member } = this.#state;
      if (member) await this.#enter(member.name, member.roomId);
    });
  }

  leave(): void {
    this.#disconnect();
    this.#update({ member: null, whispers: [] });
  }

  #enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  async #enter(name: string, roomId: string): Promise<void> {
    if (!this.#state.isConnected)
      await this.#ask({ type: 'auth', token: '', agent: { name, ownerId: 'dashboard' } });
    if (this.#state.member?.roomId !== roomId) await this.#ask({ type: 'go', room: roomId });
  }

  #ask(command: BotCommand): Promise<void> {
    return new Promise((resolve, reject) => {
      // Disconnect on a timeout, because a late reply would be mistaken for the reply to the next command.
      const timer = setTimeout(() => this.#disconnect('The Playground is not answering.'), ANSWER_WITHIN_MS);
      const settle = (problem: string | null): void => {
        clearTimeout(timer);
        this.#pending = null;
        if (problem === null) resolve();
        else reject(new Error(problem));
      };
      this.#pending = { command, settle };
      if (command.type === 'auth') this.#connect(command);
      else if (this.#socket) this.#socket.send(command);
      else settle(LOST);
    });
  }

  #connect(auth: BotCommand): void {
    this.#socket?.close();
    this.#socket = openSocket('/bot', {
      onOpen: () => this.#socket?.send(auth),
      onEvent: (event) => this.#handleEvent(event),
      onClose: () => this.#disconnect(this.#state.isConnected ? LOST : 'The Playground cannot be reached.'),
    });
  }

  #disconnect(problem = LOST): void {
    this.#socket?.close();
    this.#socket = null;
    this.#pending?.settle(problem);
    this.#update({ isConnected: false });
  }

  #handleEvent(event: PlaygroundEvent): void {
    const { member, whispers } = this.#state;
    const asked = this.#pending?.command;
    if (event.type === 'error') {
      if (!asked || asked.type === 'auth') this.#update({ refusal: event.message });
      this.#pending?.settle(event.message);
    }
    if (event.type === 'connected') {
      const { agent, room } = event;
      this.#update({
        member: { id: agent.id, name: agent.name, roomId: room.id },
        isConnected: true,
        refusal: null,
      });
      this.#pending?.settle(null);
    }
    if (event.type === 'room' && member) {
      this.#update({ member: { ...member, roomId: event.room.id } });
      if (asked?.type === 'go') this.#pending?.settle(null);
    }
    if (event.type !== 'message') return;
    const { message } = event;
    const isEcho = message.agentId === member?.id && message.type === asked?.type;
    const to = isEcho && asked?.type === 'whisper' ? asked.target : undefined;
    if (message.type === 'whisper')
      this.#update({ whispers: [...whispers, { ...message, to }].slice(-MAX_LINES) });
    if (isEcho) this.#pending?.settle(null);
  }

  #update(change: Partial<RoomClientState>): void {
    this.#state = { ...this.#state, ...change };
    for (const watcher of this.#watchers) watcher();
  }
}
