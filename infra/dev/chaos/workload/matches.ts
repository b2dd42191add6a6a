/** Single matches: between bots, with paid agents, with a person, and cancelled. */
import {
  COLUMNS,
  gameSchema,
  HUMAN,
  type Moves,
  openColumns,
  type StartResponse,
  startResponseSchema,
  streamDataSchemas,
} from '#contracts';
import { aborted, pause } from '#kit';
import { outcomeOf } from '../journal.ts';
import type { ClientContext } from './context.ts';
import { watch } from './viewers.ts';

const OPENING_PLIES = 4;
const OPENINGS = COLUMNS ** OPENING_PLIES;
/** The step from one opening's number to the next. It shares no factor with their count, so it visits them all. */
const OPENING_STRIDE = 1013;
const PERSON_THINKS_MS = 400;
const MARATHON_THINKS_MS = 2000;
/** A game that fills the board. */
export const DRAWN_GAME = [...'010101101010232323323232454545545454666666'].map(Number);
/** The marathon is one long match. Its moves after `duringFaults` wait until the faults are over. */
const MARATHON_PLIES = { opening: 20, duringFaults: 40 };

type Person = (moves: Moves) => Promise<number>;

/** Every match gets a unique opening. The opening identifies the match, and the moves so far identify a model call. */
export class Matches {
  #count = 0;

  async play(context: ClientContext, a: string, b: string): Promise<void> {
    await follow(context, await start(context, a, b, this.#nextOpening()), async (moves) => {
      await pause(PERSON_THINKS_MS, context.faultsOver);
      return context.random.pick(openColumns(moves));
    });
  }

  /** Cancels a match, usually during the agent's first call. The opponent never moves, so the match is still running. */
  async playAndCancel(context: ClientContext, agent: string): Promise<void> {
    const started = await start(context, agent, HUMAN.id, this.#nextOpening());
    await Promise.all([
      follow(context, started),
      pause(context.random.between(0, PERSON_THINKS_MS)).then(() => {
        context.journal.cancels.push(started.game_id);
        return cancel(context, started.game_id);
      }),
    ]);
  }

  #nextOpening(): number[] {
    const digits = ((++this.#count * OPENING_STRIDE) % OPENINGS).toString(COLUMNS);
    return [...digits.padStart(OPENING_PLIES, '0')].map(Number);
  }
}

/** Starts a match that is in play at every fault, and gives the function that plays it. */
export async function startMarathon(context: ClientContext): Promise<() => Promise<void>> {
  const started = await start(context, HUMAN.id, HUMAN.id, DRAWN_GAME.slice(0, MARATHON_PLIES.opening));
  return () =>
    follow(context, started, async ({ length: ply }) => {
      await (ply < MARATHON_PLIES.duringFaults
        ? pause(MARATHON_THINKS_MS, context.faultsOver)
        : aborted(context.faultsOver));
      return DRAWN_GAME[ply] ?? 0;
    });
}

async function start(
  context: ClientContext,
  a: string,
  b: string,
  opening: number[],
): Promise<StartResponse> {
  const request = { agent_a: a, agent_b: b, opening };
  const answers = await context.gateways.createTwice('/api/game/start', request, startResponseSchema);
  for (const { game_id } of answers)
    context.journal.acknowledged.push({ kind: 'match', intent: opening.join(''), value: game_id });
  return answers[0];
}

async function follow(
  context: ClientContext,
  { game_id: id, seat_tokens }: StartResponse,
  person?: Person,
): Promise<void> {
  const { gateways, journal } = context;
  let moves: Moves = [];
  await watch(context, { kind: 'match', id }, async ({ event, data }) => {
    if (event === 'board_update') moves = streamDataSchemas.board_update.parse(data).moves;
    if (event === 'game_over')
      journal.endings.push({ kind: 'match', id, state: outcomeOf(streamDataSchemas.game_over.parse(data)) });
    if (event !== 'agent_thinking') return;
    const { player, ply } = streamDataSchemas.agent_thinking.parse(data);
    const seat_token = seat_tokens?.[player];
    if (!seat_token || !person) return;
    const column = await person(moves);
    if (await gateways.command(`/api/game/${id}/move`, { seat_token, column, ply }, gameSchema))
      journal.acknowledged.push({ kind: 'move', intent: `${id} ${ply}`, value: String(column) });
  });
  // Cancel the finished match, which must change nothing.
  await cancel(context, id);
}

async function cancel({ gateways, journal }: ClientContext, id: string): Promise<void> {
  const game = await gateways.command(`/api/game/${id}/cancel`, {}, gameSchema);
  if (game) journal.endings.push({ kind: 'match', id, state: outcomeOf(game) });
}
