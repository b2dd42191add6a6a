/** Lets a chat task act and read messages as the room member that belongs to its context. */

import { excerpt, MAX_MEMBER_NAME_CHARS, type Result } from '#contracts';
import { BRIEF_RETRY_MS, retry } from '#kit';
import { identityOf, type Profile } from '../../rooms/identity.ts';
import {
  type Action,
  type Identity,
  MAX_POLL_MS,
  type MessagePage,
  type ReceivedMessage,
  type RoomSnapshot,
} from '../../rooms/requests.ts';
import { textAndData } from '../parts.ts';
import { profileSchema } from '../requests.ts';
import type { Run } from '../run.ts';

const MAX_REJOINS = 3;
const NOT_SAID = 'Further messages to this task were not said. Send each with the contextId and no taskId.';

export class ChatSession {
  readonly #run: Run;
  readonly #identity: Identity;
  #rejoins = 0;

  constructor(run: Run, { name, description }: Profile) {
    const { caller, contextId, agent } = run.task;
    const { shape } = profileSchema;
    this.#run = run;
    this.#identity = identityOf(caller, contextId, {
      name: name ?? shape.name.safeParse(excerpt(agent?.name ?? '', MAX_MEMBER_NAME_CHARS)).data,
      description: description ?? shape.description.parse(agent?.description),
    });
  }

  /** Performs an action in the rooms. Its id is the task id plus the action type, so a rerun of the task does not repeat it. */
  perform(action: Action): Promise<Result<RoomSnapshot>> {
    const { rooms, task, stop } = this.#run;
    const firstTriedAt = Date.now();
    let next = action;
    return retry(BRIEF_RETRY_MS, stop, () => {
      const acting = rooms.perform(this.#identity, `${task.id} ${action.type}`, next);
      if ('triedAt' in action) next = { ...action, triedAt: action.triedAt ?? firstTriedAt };
      return acting;
    });
  }

  /** Waits for messages after `afterSeq`. Returns null if none arrives by `endsAt`, or if the member is gone. */
  async poll(
    from: { afterSeq: number; onlyUnread: boolean },
    endsAt: number,
    signal: AbortSignal,
  ): Promise<MessagePage | null> {
    const { callerId, digest } = this.#identity;
    do {
      const waitMs = Math.max(0, Math.min(MAX_POLL_MS, endsAt - Date.now()));
      const page = await retry(waitMs, signal, () =>
        this.#run.rooms.poll({ callerId, digest, ...from, waitMs }, signal),
      );
      if (page.ok && page.value.heard.length > 0) return page.value;
      if (!page.ok && page.problem.status !== 503) return null;
      if (page.ok && page.value.presence !== 'present') {
        if (page.value.presence === 'closed' || !(await this.#rejoin())) return null;
        return this.poll(from, endsAt, signal);
      }
    } while (Date.now() < endsAt && !signal.aborted);
    return null;
  }

  /** Signs the context in again after another replica has taken over its caller's sockets. */
  async #rejoin(): Promise<boolean> {
    if (this.#run.stop.aborted || this.#rejoins++ >= MAX_REJOINS) return false;
    return (await this.perform({ type: 'look' })).ok;
  }

  /** Completes the task. The answer goes in both the status and an artifact, since some clients read only one. */
  async finish(text: string, data: object, given: readonly ReceivedMessage[] = []): Promise<void> {
    const { rooms, task, stop } = this.#run;
    if (stop.aborted) return;
    const seqs = given.map(({ seq }) => seq);
    // If marking fails, the next `listen` only repeats these messages, so the failure is ignored.
    if (seqs.length > 0) await rooms.markRead(this.#identity, seqs);
    const hasMore = (await task.waitingMessage()) !== null;
    const parts = textAndData(hasMore ? `${text}\n${NOT_SAID}` : text, data);
    await task.report({ state: 'completed', parts, artifacts: [{ id: 'answer', name: 'answer', parts }] });
  }
}
