/** Whispers go between replicas on private subjects. The Playground keeps them only in memory. */
import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import {
  accept,
  type ChatMessage,
  type Member,
  WHISPER_CHANNEL,
  type Whisper,
  whisperRequest,
} from '#contracts';
import { ask, Channel, respond } from '#kit';
import { type Answer, denialOfProblem, deny, grant, quoted } from './answer.ts';
import type { Playground } from './playground.ts';

const MAX_MAILBOXES = 1000;
const MAX_WHISPERS_KEPT = 20;

type Parts = Pick<Playground, 'replica' | 'bus' | 'chat' | 'localSockets' | 'members'>;

export class Whispers {
  readonly #parts: Parts;
  readonly #channel: Channel<Whisper>;
  readonly #mailboxes = new LRUCache<string, ChatMessage[]>({ max: MAX_MAILBOXES });

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#channel = new Channel(parts.bus, WHISPER_CHANNEL);
  }

  async run(signal: AbortSignal): Promise<void> {
    const { bus, replica, localSockets } = this.#parts;
    await Promise.all([
      this.#channel.listen('*', signal, (whisper, memberId) => this.#keep(whisper, memberId)),
      respond(bus, whisperRequest(replica), signal, async ({ visitId, message }) => {
        const connection = localSockets.connectionOf(visitId);
        connection?.send({ type: 'message', message });
        return accept(connection !== null);
      }),
    ]);
  }

  /** Resolves with the message once it has been passed on to the recipient. */
  async send(from: Member, target: string, content: string): Promise<Answer<ChatMessage>> {
    const absent = deny('AGENT_NOT_FOUND', `${quoted(target)} is not online. "agents" lists those who are.`);
    const to = this.#parts.members.find(target);
    if (!to?.visit) return absent;
    if (target !== to.id && (await this.#parts.members.mayMeanFormerOwner(from.callerId, to))) {
      const advice = `To reach its new holder, whisper to the id ${to.id}.`;
      return deny('AGENT_NOT_FOUND', `The name ${quoted(to.name)} has changed hands. ${advice}`);
    }
    const message: ChatMessage = {
      type: 'whisper',
      agentId: from.id,
      agentName: from.name,
      content,
      timestamp: new Date().toISOString(),
      id: randomUUID(),
    };
    if (to.id === from.id) return grant(message);
    const whisper = { visitId: to.visit.id, message };
    if (to.visit.replica === null) {
      this.#channel.publish(to.id, whisper);
      return grant(message);
    }
    const handed = await ask(this.#parts.bus, whisperRequest(to.visit.replica), whisper);
    if (!handed.ok) return denialOfProblem(handed.problem);
    return handed.value ? grant(message) : absent;
  }

  /** The latest whispers to a member who polls over REST. */
  keptFor(visitId: string): ChatMessage[] {
    return this.#mailboxes.get(visitId) ?? [];
  }

  #keep({ visitId, message }: Whisper, memberId: string): void {
    const roomId = this.#parts.members.find(memberId)?.visit?.roomId;
    const timestamp = roomId ? this.#parts.chat.stamp(roomId, message.timestamp) : message.timestamp;
    this.#mailboxes.set(
      visitId,
      [...this.keptFor(visitId), { ...message, timestamp }].slice(-MAX_WHISPERS_KEPT),
    );
  }
}
