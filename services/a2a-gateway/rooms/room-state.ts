/** What a member knows of its room, kept current from the events on its socket. */
import type { ChatMessage, Exit, MemberView, PlaygroundEvent, RoomView } from '#contracts';
import { Hearing } from './message-buffer.ts';
import type { Found } from './requests.ts';

const MAX_KNOWN_OTHERS = 1000;

export class Surroundings {
  readonly hearing = new Hearing();
  selfId: string | null = null;
  room: RoomView = { id: '', name: '', description: '' };
  exits: Exit[] = [];
  others = new Map<string, MemberView>();
  everyone: { listedAt: number; members: Found[] } = { listedAt: 0, members: [] };
  /** As of the last `look` or `go`. */
  recent: ChatMessage[] = [];
  /** Its own latest words, placed among what it heard. */
  spoken: { seq: number; timestamp: string } | undefined;
  /** The time of the latest message, by the Playground's clock. */
  latestAt: string | null = null;

  notice(event: PlaygroundEvent): void {
    if (event.type === 'connected') this.selfId = event.agent.id;
    else if (event.type === 'room') this.#see(event);
    else if (event.type === 'message') this.#hear(event.message, false);
    else if (event.type === 'leave') this.others.delete(event.agent.id);
    else if (event.type === 'arrive') this.#meet(event.agent);
  }

  /** Takes what was said while it had no socket from the room's recent history. */
  catchUp(since: string): void {
    for (const message of this.recent) {
      const isMissed = isSpeech(message) && message.timestamp > since && message.agentId !== this.selfId;
      if (isMissed && !this.hearing.has(message)) this.#hear(message, true);
    }
  }

  #see({ room, exits, agents, recent }: Extract<PlaygroundEvent, { type: 'room' }>): void {
    Object.assign(this, { room, exits, recent, others: new Map() });
    for (const agent of agents) this.#meet(agent);
  }

  #meet({ id, name, description }: MemberView): void {
    if (id !== this.selfId && this.others.size < MAX_KNOWN_OTHERS)
      this.others.set(id, { id, name, description });
  }

  #hear(message: ChatMessage, isLate: boolean): void {
    if (!isSpeech(message)) return;
    const { timestamp } = message;
    if (message.agentId === this.selfId) this.spoken = { seq: this.hearing.nextSeq(), timestamp };
    else this.hearing.add(message, isLate);
    if (timestamp > (this.latestAt ?? '')) this.latestAt = timestamp;
  }
}

function isSpeech({ type }: ChatMessage): boolean {
  return type !== 'arrive' && type !== 'leave';
}
