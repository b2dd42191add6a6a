/**
 * A match as one task, on a `human` seat. The match has the task's id, and its log is the truth: a run remembers
 * only which turn it has asked for. The seat's token is asked for again by each run, and is stored nowhere.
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
 * Two messages sent at once may arrive this far apart. After a move that names no ply, the next turn is not
 * offered sooner, or a quick opponent would let the second be taken for the next move.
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
  /** The turn for which the caller has been asked, and has not yet been told that it moved. */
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
    // Also after a start that seemed to fail, since the engine may have stored it first.
    const ended = await retry(this.#hasStarted ? RETRY_FOREVER : 0, task.lost, () =>
      ask(this.#run.bus, CANCEL_MATCH, { match_id: task.id }),
    );
    if (!task.cancelled.aborted && refusal) await giveUp(this.#run, refusal, this.#hasStarted);
    else if (ended.ok) await task.report(endOf(ended.value, this.#side, task.origin));
  }

  /** Until the match ends or the run stops. A refusal is why the caller cannot play on. */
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

  /** What the caller sent before it could have seen this position is no move in it. */
  async #askFor(state: MatchState): Promise<void> {
    const { task, stop } = this.#run;
    await pause(this.#nextTurnAt - Date.now(), stop);
    let refused: string | null = null;
    for (let early = await task.waitingMessage(); early; early = await task.waitingMessage()) {
      // A run that died between a move and its report leaves that move's message behind.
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
    // The refusal may be of a repeat, whose first try was played.
    const latest = await this.#watch.read();
    const hasMovedOn = latest.ok && (latest.value.data.moves.length > ply || !isMoveOwed(latest.value.data));
    return hasMovedOn ? accept(latest.value.data) : played;
  }
}
