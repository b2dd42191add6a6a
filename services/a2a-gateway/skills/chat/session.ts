/** A chat task's hold on its context's member. */

import { excerpt, MAX_MEMBER_NAME_CHARS, type Result } from '#contracts';
import { BRIEF_RETRY_MS, retry } from '#kit';
import {
  type Act,
  type Heard,
  type HeardPage,
  MAX_POLL_MS,
  type Scene,
  type Visitor,
} from '../../rooms/requests.ts';
import { type Profile, visitorOf } from '../../rooms/visitor.ts';
import { told } from '../parts.ts';
import { profileSchema } from '../requests.ts';
import type { Run } from '../run.ts';

const MAX_RETURNS = 3;
const NOT_SAID = 'Further messages to this task were not said. Send each with the contextId and no taskId.';

export class Visit {
  readonly #run: Run;
  readonly #visitor: Visitor;
  #returns = 0;

  constructor(run: Run, { name, description }: Profile) {
    const { caller, contextId, agent } = run.task;
    const { shape } = profileSchema;
    this.#run = run;
    this.#visitor = visitorOf(caller, contextId, {
      name: name ?? shape.name.safeParse(excerpt(agent?.name ?? '', MAX_MEMBER_NAME_CHARS)).data,
      description: description ?? shape.description.parse(agent?.description),
    });
  }

  /** A task does each kind of act once, however often it is run. */
  act(act: Act): Promise<Result<Scene>> {
    const { rooms, task, stop } = this.#run;
    const firstTriedAt = Date.now();
    let next = act;
    return retry(BRIEF_RETRY_MS, stop, () => {
      const acting = rooms.act(this.#visitor, `${task.id} ${act.type}`, next);
      if ('triedAt' in act) next = { ...act, triedAt: act.triedAt ?? firstTriedAt };
      return acting;
    });
  }

  /** The next messages behind `afterSeq`. Null if none came by `endsAt`, or none can. */
  async hear(
    from: { afterSeq: number; onlyUnheard: boolean },
    endsAt: number,
    signal: AbortSignal,
  ): Promise<HeardPage | null> {
    const { callerId, digest } = this.#visitor;
    do {
      const waitMs = Math.max(0, Math.min(MAX_POLL_MS, endsAt - Date.now()));
      const page = await retry(waitMs, signal, () =>
        this.#run.rooms.hear({ callerId, digest, ...from, waitMs }, signal),
      );
      if (page.ok && page.value.heard.length > 0) return page.value;
      if (!page.ok && page.problem.status !== 503) return null;
      if (page.ok && page.value.presence !== 'present') {
        if (page.value.presence === 'closed' || !(await this.#return())) return null;
        return this.hear(from, endsAt, signal);
      }
    } while (Date.now() < endsAt && !signal.aborted);
    return null;
  }

  /** After its holder has gone, the context comes back in on the one that took over. */
  async #return(): Promise<boolean> {
    if (this.#run.stop.aborted || this.#returns++ >= MAX_RETURNS) return false;
    return (await this.act({ type: 'look' })).ok;
  }

  /** Completes the task. Some clients read only its status, and others only its artifacts. */
  async finish(text: string, data: object, given: readonly Heard[] = []): Promise<void> {
    const { rooms, task, stop } = this.#run;
    if (stop.aborted) return;
    const seqs = given.map(({ seq }) => seq);
    // If this fails, `listen` gives them again, which loses nothing.
    if (seqs.length > 0) await rooms.markHeard(this.#visitor, seqs);
    const hasMore = (await task.waitingMessage()) !== null;
    const parts = told(hasMore ? `${text}\n${NOT_SAID}` : text, data);
    await task.report({ state: 'completed', parts, artifacts: [{ id: 'answer', name: 'answer', parts }] });
  }
}
