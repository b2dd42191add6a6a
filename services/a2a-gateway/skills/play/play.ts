/**
 * Runs a match as one A2A task with the same id, with the caller in a `human` seat. The match's state comes from its
 * log, so a run remembers only which ply it has asked for. Each run requests the seat token again, and never stores it.
 */
import { z } from 'zod';
import {
  accept,
  CANCEL_MATCH,
  HUMAN,
  isMoveOwed,
  MAY_PLAY_ON,
  type MatchState,
  PLAY_MOVE,
  type Player,
  playerAt,
  type Refusal,
  type Result,
  refuse,
  START_MATCH_FOR,
  type StartResponse,
} from '#contracts';
import { aborted, ask, BRIEF_RETRY_MS, pause, RETRY_FOREVER, retry } from '#kit';
import type { InboxMessage } from '../../skill.ts';
import { giveUp, isStoppedBeforeStart, startWork } from '../lifecycle.ts';
import type { RequestOf } from '../requests.ts';
import type { Run } from '../run.ts';
import { endOf, moveOf, theirTurn, yourTurn } from './format.ts';
import { MatchWatch } from './match-watch.ts';

/**
 * Two messages sent together may arrive this far apart. After a move without a `ply`, the next turn is delayed by this
 * long. Otherwise, against a quick opponent, the second message would be played as the next move.
 */
const DOUBLE_WITHIN_MS = 200;
const OUT_OF_TURN = 'A message came before this turn began, and was not played.';

const memorySchema = z.object({ askedPly: z.int().nullable() });

export function play(run: Run, request: RequestOf<'play'>): Promise<void> {
  return new Seat(run, request).play();
}

class Seat {
  readonly #run: Run;
  readonly #request: RequestOf<'play'>;
  readonly #side: Player;
  readonly #watch: MatchWatch;
  #hasStarted: boolean;
  /** The ply for which the caller has been asked to move, or null once that move has been confirmed. */
  #askedPly: number | null;
  #token: string | undefined;
  #nextTurnAt = 0;

  constructor(run: Run, request: RequestOf<'play'>) {
    const memory = memorySchema.safeParse(run.task.memory).data;
    this.#run = run;
    this.#request = request;
    this.#side = request.side;
    this.#watch = new MatchWatch(run.bus, run.task.id, run.stop);
    this.#hasStarted = memory !== undefined;
    this.#askedPly = memory?.askedPly ?? null;
  }

  async play(): Promise<void> {
    const { task } = this.#run;
    const refusal = isStoppedBeforeStart(this.#run) ? null : await this.#follow();
    if (task.lost.aborted || !(refusal || task.cancelled.aborted)) return;
    // Cancel even after a start that seemed to fail, because the engine may have stored the match anyway.
    const ended = await retry(this.#hasStarted ? RETRY_FOREVER : 0, task.lost, () =>
      ask(this.#run.bus, CANCEL_MATCH, { match_id: task.id }),
    );
    if (!task.cancelled.aborted && refusal) await giveUp(this.#run, refusal, this.#hasStarted);
    else if (ended.ok) await task.report(endOf(ended.value, this.#side, task.origin));
  }

  /** Plays until the match ends or the run stops. Returns a refusal if the caller cannot continue. */
  async #follow(): Promise<Refusal | null> {
    const { task, stop } = this.#run;
    const started = this.#hasStarted ? null : await startWork(this.#run, 'game-engine', () => this.#start());
    if (started && !started.ok) return started;
    this.#hasStarted = true;
    let isWorking = task.state === 'working';
    while (!stop.aborted) {
      const latest = await this.#watch.read();
      if (!latest.ok) return latest;
      const state = latest.value.data;
      if (latest.value.type === 'agora.match.ended') {
        await task.report(endOf(latest.value, this.#side, task.origin));
        return null;
      }
      if (isMoveOwed(state) && playerAt(state.moves.length) === this.#side) {
        const refusal = await this.#takeTurn(state);
        if (refusal) return refusal;
        isWorking = this.#askedPly === null;
        continue;
      }
      const memory = { askedPly: this.#askedPly };
      if (!isWorking) await task.report({ state: 'working', parts: theirTurn(state, this.#side), memory });
      isWorking = true;
      await aborted(this.#watch.stale);
    }
    return null;
  }

  async #start(): Promise<Result<StartResponse>> {
    const { bus, task } = this.#run;
    const { opponent } = this.#request;
    const request =
      this.#side === 'X'
        ? { agent_a: HUMAN.id, agent_b: opponent }
        : { agent_a: opponent, agent_b: HUMAN.id };
    const started = await ask(bus, START_MATCH_FOR, { callerId: task.caller.id, match_id: task.id, request });
    if (started.ok) this.#token = started.value.seat_tokens?.[this.#side];
    return started;
  }

  async #takeTurn(state: MatchState): Promise<Refusal | null> {
    const { task } = this.#run;
    if (this.#askedPly !== state.moves.length) await this.#askFor(state);
    const message = await task.nextMessage(this.#watch.stale);
    if (!message) return null;
    const moved = await this.#move(state, message);
    if (moved.ok) {
      this.#askedPly = null;
      const parts = theirTurn(moved.value, this.#side);
      await task.report({ state: 'working', parts, memory: { askedPly: null }, handled: message });
    } else if (moved.problem.status === 403) return moved;
    else if (!this.#run.stop.aborted) {
      const parts = yourTurn(state, this.#side, moved.problem.detail);
      await task.report({ state: 'input-required', parts, handled: message });
    }
    return null;
  }

  /** Asks the caller for a move, first discarding any messages sent before the caller could see this position. */
  async #askFor(state: MatchState): Promise<void> {
    const { task, stop } = this.#run;
    await pause(this.#nextTurnAt - Date.now(), stop);
    let refused: string | null = null;
    for (let early = await task.waitingMessage(); early; early = await task.waitingMessage()) {
      // If a run crashed between a move and its report, that move's message is still here and is not out of turn.
      if (this.#askedPly === null) refused = OUT_OF_TURN;
      this.#askedPly = null;
      await task.report({ memory: { askedPly: null }, handled: early });
    }
    if (stop.aborted) return;
    this.#askedPly = state.moves.length;
    const parts = yourTurn(state, this.#side, refused);
    await task.report({ state: 'input-required', parts, memory: { askedPly: this.#askedPly } });
  }

  async #move(state: MatchState, message: InboxMessage): Promise<Result<MatchState>> {
    const { bus, task, stop } = this.#run;
    const move = moveOf(message.parts);
    if (!move.ok) return move;
    const match_id = task.id;
    const now = state.moves.length;
    const { column, ply = now } = move.value;
    if (ply !== now) return refuse(409, `That move is for ply ${ply}, but the match is at ply ${now}.`);
    const allowed = await retry(BRIEF_RETRY_MS, stop, () =>
      ask(bus, MAY_PLAY_ON, { callerId: task.caller.id, match_id }),
    );
    if (!allowed.ok) return allowed;
    const started = this.#token === undefined ? await retry(BRIEF_RETRY_MS, stop, () => this.#start()) : null;
    if (started && !started.ok) return started;
    const played = await retry(BRIEF_RETRY_MS, stop, () =>
      ask(bus, PLAY_MOVE, { match_id, seat_token: this.#token ?? '', column, ply }),
    );
    this.#nextTurnAt = move.value.ply === undefined ? Date.now() + DOUBLE_WITHIN_MS : 0;
    if (played.ok) return accept(played.value.data);
    // A retry is refused if the first attempt was played, so check whether the match has moved on.
    const latest = await this.#watch.read();
    const hasMovedOn = latest.ok && (latest.value.data.moves.length > ply || !isMoveOwed(latest.value.data));
    return hasMovedOn ? accept(latest.value.data) : played;
  }
}
