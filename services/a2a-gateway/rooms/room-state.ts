/** What a member knows about its room, updated from the events on its socket. */
import type { ChatMessage, Exit, MemberView, PlaygroundEvent, RoomView } from '#contracts';
import { MessageBuffer } from './message-buffer.ts';
import type { FoundMember } from './requests.ts';

const MAX_KNOWN_OTHERS = 1000;

export class RoomState {
  readonly buffer = new MessageBuffer();
  selfId: string | null = null;
  room: RoomView = { id: '', name: '', description: '' };
  exits: Exit[] = [];
  others = new Map<string, MemberView>();
  everyone: { listedAt: number; members: FoundMember[] } = { listedAt: 0, members: [] };
  /** The room's recent messages, as of the last `look` or `go`. */
  recent: ChatMessage[] = [];
  /** When the member last spoke, with a sequence number that orders its message among the received ones. */
  spoken: { seq: number; timestamp: string } | undefined;
  /** The time of the latest message, by the Playground's clock. */
  latestAt: string | null = null;

  apply(event: PlaygroundEvent): void {
    if (event.type === 'connected') this.selfId = event.agent.id;
    else if (event.type === 'room') this.#setRoom(event);
    else if (event.type === 'message') this.#addMessage(event.message, false);
    else if (event.type === 'leave') this.others.delete(event.agent.id);
    else if (event.type === 'arrive') this.#addMember(event.agent);
  }

  /** Adds the messages that the member missed while disconnected, taken from the room's recent history. */
  catchUp(since: string): void {
    for (const message of this.recent) {
      const isMissed = isSpeech(message) && message.timestamp > since && message.agentId !== this.selfId;
      if (isMissed && !this.buffer.has(message)) this.#addMessage(message, true);
    }
  }

  #setRoom({ room, exits, agents, recent }: Extract<PlaygroundEvent, { type: 'room' }>): void {
    Object.assign(this, { room, exits, recent, others: new Map() });
    for (const agent of agents) this.#addMember(agent);
  }

  #addMember({ id, name, description }: MemberView): void {
    if (id !== this.selfId && this.others.size < MAX_KNOWN_OTHERS)
      this.others.set(id, { id, name, description });
  }

  #addMessage(message: ChatMessage, isLate: boolean): void {
    if (!isSpeech(message)) return;
    const { timestamp } = message;
    if (message.agentId === this.selfId) this.spoken = { seq: this.buffer.nextSeq(), timestamp };
    else this.buffer.add(message, isLate);
    if (timestamp > (this.latestAt ?? '')) this.latestAt = timestamp;
  }
}

function isSpeech({ type }: ChatMessage): boolean {
  return type !== 'arrive' && type !== 'leave';
}
