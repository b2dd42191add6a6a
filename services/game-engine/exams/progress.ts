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
import { offeredAmong } from '../studies/offered.ts';
import { pursue } from './ask.ts';
import { isDoneAsking } from './count.ts';
import { questionId } from './questions.ts';
import { decide, type ExamCommand } from './rules.ts';

/** How often the jobs of all open questions are issued again, in case one was lost. This repeats no call. */
const ASK_AGAIN_EVERY_MS = 4000;
/** How long NATS takes to redeliver an exam's latest event. */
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
    // A new `progressed` event needs no work, because the engine that appended it also asks its questions. If that
    // engine dies first, the event's redelivery gets them asked.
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
    const offered = await offeredAmong(this.engine, state.entrants, await this.#announcements());
    return { type: 'advance', answers, offered };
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

  /** Asks the questions that the change from `before` opened. Every few seconds, it asks all the open ones. */
  #ask(before: ExamState, state: ExamState): void {
    const { exam_id, running } = state;
    // Just after NATS restarts, issue no job again. A runner that is in its call has yet to reconnect and say so, and
    // a second runner would repeat the call.
    const isQuiet = Date.now() < this.engine.bus.link.openedAt + QUIET_AFTER_CONNECTING_MS;
    const hasChangedPhase = before.status !== state.status || isDoneAsking(before) !== isDoneAsking(state);
    const asksAll = hasChangedPhase || !this.#askedAgain.has(exam_id);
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
