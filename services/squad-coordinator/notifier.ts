/**
 * Announces, after a commit, that an agent's turn is due or that an outside worker has mail. A notification can be
 * lost, so whoever waits for one also polls.
 */
import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { TURN_DUE } from '#contracts';
import { type Bus, Channel, onAbort } from '#kit';
import type { Squad } from './rules/squad.ts';
import type { Snapshot } from './store/save.ts';

const MAIL_ARRIVED = { name: 'mail-arrived', schema: z.null() };

export class Notifier {
  readonly #turnDue: Channel<null>;
  readonly #mailArrived: Channel<null>;
  readonly #waiting = new EventEmitter().setMaxListeners(0);

  constructor(bus: Bus) {
    this.#turnDue = new Channel(bus, TURN_DUE);
    this.#mailArrived = new Channel(bus, MAIL_ARRIVED);
  }

  notify(before: Snapshot | null, { agents, now }: Squad): void {
    for (const [place, agent] of agents.entries()) {
      const was = before?.agents[place];
      const isNewlyDue = agent.dueAt && agent.dueAt <= now && agent.dueAt.getTime() !== was?.dueAt?.getTime();
      if (isNewlyDue) this.#turnDue.publish(agent.role, null);
      if (agent.outside && agent.hasNews && !was?.hasNews) this.#mailArrived.publish(agent.agentId, null);
    }
  }

  listen(signal: AbortSignal): Promise<void> {
    return this.#mailArrived.listen('*', signal, (_, agentId) => this.#waiting.emit(`mail.${agentId}`));
  }

  /** Calls back when this outside worker goes from no new mail to some, on any replica, until the signal aborts. */
  onMail(agentId: string, signal: AbortSignal, callback: () => void): void {
    this.#waiting.on(`mail.${agentId}`, callback);
    onAbort(signal, () => this.#waiting.off(`mail.${agentId}`, callback));
  }
}
