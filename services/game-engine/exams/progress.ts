/**
 * Moves exams forward. New answers make an exam advance. Its latest event stays unacknowledged, so NATS redelivers that
 * event every few seconds, which serves as a timer.
 */
import { differenceBy, groupBy } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import {
  type AnswerEvent,
  type ExamEvent,
  type ExamState,
  examStateSchema,
  isOffered,
  isSettled,
  type Result,
  unknownExam,
} from '#contracts';
import {
  type Delivery,
  errorOf,
  isOutage,
  KeyedQueue,
  memoizeFor,
  QUIET_AFTER_CONNECTING_MS,
  type Stored,
  TaskGroup,
} from '#kit';
import type { Engine } from '../engine.ts';
import { commitChange } from '../studies/commit.ts';
import { pursue } from './ask.ts';
import { isDoneAsking } from './count.ts';
import { questionId } from './questions.ts';
import { decide, type ExamCommand } from './rules.ts';

/** How often all open questions are asked again, in case a job was lost. It is just under the timer's period. */
const ASK_AGAIN_EVERY_MS = 4000;
const TIMER_MS = 5000;
const READ_ROSTER_EVERY_MS = 250;

export class Exams {
  readonly engine: Engine;
  readonly #queue = new KeyedQueue();
  /** For each exam, the advance that has yet to begin. Callers share it, because it will count all their answers. */
  readonly #nextAdvance = new Map<string, Promise<Stored<ExamEvent> | null>>();
  readonly #askedAgain = new LRUCache<string, true>({ ttl: ASK_AGAIN_EVERY_MS, ttlAutopurge: true });
  readonly #announcements;
  /** Questions are asked in the background, so that a slow history holds up no other exam. */
  readonly #asking: TaskGroup;

  constructor(engine: Engine) {
    this.engine = engine;
    this.#announcements = memoizeFor(READ_ROSTER_EVERY_MS, () => engine.roster.values());
    this.#asking = new TaskGroup((error) => {
      if (!isOutage(error))
        engine.log.error({ err: error }, 'A question could not be asked, and will be tried again');
    });
  }

  /** Counts the exam's new answers and asks its next questions. Returns its last event, or null if it is unknown. */
  advance(id: string): Promise<Stored<ExamEvent> | null> {
    const next =
      this.#nextAdvance.get(id) ??
      this.#queue.take(id, async () => {
        this.#nextAdvance.delete(id);
        const last = await this.#commit(id, (state) => this.#advanceCommand(state));
        if (last.ok) return last.value;
        if (last.problem.status === 404) return null;
        throw errorOf(last.problem);
      });
    this.#nextAdvance.set(id, next);
    return next;
  }

  steer(id: string, command: ExamCommand): Promise<Result<Stored<ExamEvent>>> {
    return this.#queue.take(id, () => this.#commit(id, async () => command));
  }

  async followUpAnswers(batch: Delivery<AnswerEvent>[]): Promise<void> {
    await Promise.all([...new Set(batch.map(({ event }) => event.subject))].map((id) => this.advance(id)));
    for (const { ack } of batch) ack();
  }

  async followUpEvents(batch: Delivery<ExamEvent>[]): Promise<void> {
    const byExam = Object.entries(groupBy(batch, ({ event }) => event.subject));
    await Promise.all(byExam.map(([id, deliveries]) => this.#followUp(id, deliveries)));
  }

  /** Waits for the questions that are being asked. */
  settled(): Promise<void> {
    return this.#asking.settled();
  }

  async #followUp(id: string, deliveries: Delivery<ExamEvent>[]): Promise<void> {
    // The engine that appended a `progressed` event has done all that follows from it, unless that engine died.
    const isDue = deliveries.some(
      ({ event, redelivered }) => redelivered || event.type !== 'agora.exam.progressed',
    );
    const last = await (isDue ? this.advance(id) : this.engine.exams.last(id));
    for (const { seq, event, ack, redeliverIn } of deliveries) {
      if (seq !== last?.seq || isSettled(event.data)) ack();
      else if (untilRetryMs(event.data) < TIMER_MS) redeliverIn(untilRetryMs(event.data));
    }
  }

  async #advanceCommand(state: ExamState): Promise<ExamCommand> {
    const answers: Stored<AnswerEvent>[] = [];
    for await (const answer of this.engine.answers.read(`${state.exam_id}.*`, state.answers_seq))
      answers.push(answer);
    // While the store is nearly full, treat all agents as unavailable: nothing is asked, but answers still count.
    const announcements = (await this.engine.capacity.storeRefusal()) ? [] : await this.#announcements();
    const offered = state.entrants.filter((entrant) => isOffered(entrant, announcements));
    return { type: 'advance', answers, offered: new Set(offered.map(({ id }) => id)) };
  }

  async #commit(
    id: string,
    commandFor: (state: ExamState) => Promise<ExamCommand>,
  ): Promise<Result<Stored<ExamEvent>>> {
    let before: ExamState | undefined;
    const last = await commitChange(this.engine.exams, id, {
      whenUnknown: unknownExam(id),
      eventsAfter: async ({ data }) => {
        before = examStateSchema.parse(data);
        return decide(before, await commandFor(before), new Date().toISOString());
      },
      onAppended: ({ type, data: { reason } }) => {
        if (type !== 'agora.exam.progressed') this.engine.log.info({ exam_id: id, reason }, type);
      },
    });
    if (last.ok && before) this.#ask(before, last.value.event.data);
    return last;
  }

  #ask(before: ExamState, state: ExamState): void {
    const { exam_id, running } = state;
    // After NATS restarts, a runner in a call needs a moment to reconnect. Until then a second runner would repeat it.
    const isQuiet = Date.now() < this.engine.bus.link.openedAt + QUIET_AFTER_CONNECTING_MS;
    const hasTurned = before.status !== state.status || isDoneAsking(before) !== isDoneAsking(state);
    const asksAll = hasTurned || !this.#askedAgain.has(exam_id);
    if (asksAll && !isQuiet) this.#askedAgain.set(exam_id, true);
    const questions =
      asksAll && (!isQuiet || isDoneAsking(state))
        ? running
        : differenceBy(running, before.running, (question) => questionId(exam_id, question));
    for (const question of questions) this.#asking.add(pursue(this.engine, state, question));
  }
}

/** The time until the next agent's backoff ends, or Infinity if none is backing off. */
function untilRetryMs({ entrants }: ExamState): number {
  const waits = entrants.map(({ trouble }) => Date.parse(trouble?.retry_at ?? '') - Date.now());
  return Math.min(...waits.filter((ms) => ms > 0));
}
