/** A chat task's hold on its context's member. */

import { excerpt, MAX_MEMBER_NAME_CHARS, type Result } from '#contracts';
import { BRIEF_RETRY_MS, retry } from '#kit';
import { identityOf, type Profile } from '../../rooms/identity.ts';
import {
  type Action,
  type ContextIdentity,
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
  readonly #identity: ContextIdentity;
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

  /** A task does each kind of act once, however often it is run. */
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

  /** The next messages behind `afterSeq`. Null if none came by `endsAt`, or none can. */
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

  /** After its holder has gone, the context comes back in on the one that took over. */
  async #rejoin(): Promise<boolean> {
    if (this.#run.stop.aborted || this.#rejoins++ >= MAX_REJOINS) return false;
    return (await this.perform({ type: 'look' })).ok;
  }

  /** Completes the task. Some clients read only its status, and others only its artifacts. */
  async finish(text: string, data: object, given: readonly ReceivedMessage[] = []): Promise<void> {
    const { rooms, task, stop } = this.#run;
    if (stop.aborted) return;
    const seqs = given.map(({ seq }) => seq);
    // If this fails, `listen` gives them again, which loses nothing.
    if (seqs.length > 0) await rooms.markRead(this.#identity, seqs);
    const hasMore = (await task.waitingMessage()) !== null;
    const parts = textAndData(hasMore ? `${text}\n${NOT_SAID}` : text, data);
    await task.report({ state: 'completed', parts, artifacts: [{ id: 'answer', name: 'answer', parts }] });
  }
}
