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
import type { Scene } from './scene.ts';
import { watch } from './viewers.ts';

const OPENING_PLIES = 4;
const OPENINGS = COLUMNS ** OPENING_PLIES;
/** Shares no factor with the number of openings, and so steps through them all. */
const OPENING_STRIDE = 1013;
const PERSON_THINKS_MS = 400;
const MARATHON_THINKS_MS = 2000;
const DRAWN_GAME = [...'010101101010232323323232454545545454666666'].map(Number);
/** The marathon's last moves wait for the last fault. */
const MARATHON_PLIES = { opening: 20, duringFaults: 40 };

type Person = (moves: Moves) => Promise<number>;

/** No two matches of a run share an opening, so it names a start, and with the moves a question to the model. */
export class Matches {
  #count = 0;

  async play(scene: Scene, a: string, b: string): Promise<void> {
    await follow(scene, await start(scene, a, b, this.#nextOpening()), async (moves) => {
      await pause(PERSON_THINKS_MS, scene.calm);
      return scene.random.pick(openColumns(moves));
    });
  }

  /** In the agent's first call, as a rule. The other seat never moves, so the cancel cannot come too late. */
  async playAndCancel(scene: Scene, agent: string): Promise<void> {
    const started = await start(scene, agent, HUMAN.id, this.#nextOpening());
    await Promise.all([
      follow(scene, started),
      pause(scene.random.between(0, PERSON_THINKS_MS)).then(() => {
        scene.journal.cancels.push(started.game_id);
        return cancel(scene, started.game_id);
      }),
    ]);
  }

  #nextOpening(): number[] {
    const digits = ((++this.#count * OPENING_STRIDE) % OPENINGS).toString(COLUMNS);
    return [...digits.padStart(OPENING_PLIES, '0')].map(Number);
  }
}

/** Starts a match that is in play at every fault, and gives the function that plays it. */
export async function startMarathon(scene: Scene): Promise<() => Promise<void>> {
  const started = await start(scene, HUMAN.id, HUMAN.id, DRAWN_GAME.slice(0, MARATHON_PLIES.opening));
  return () =>
    follow(scene, started, async ({ length: ply }) => {
      await (ply < MARATHON_PLIES.duringFaults ? pause(MARATHON_THINKS_MS, scene.calm) : aborted(scene.calm));
      return DRAWN_GAME[ply] ?? 0;
    });
}

async function start(scene: Scene, a: string, b: string, opening: number[]): Promise<StartResponse> {
  const request = { agent_a: a, agent_b: b, opening };
  const answers = await scene.gateways.createTwice('/api/game/start', request, startResponseSchema);
  for (const { game_id } of answers)
    scene.journal.acknowledged.push({ kind: 'match', intent: opening.join(''), value: game_id });
  return answers[0];
}

async function follow(
  scene: Scene,
  { game_id: id, seat_tokens }: StartResponse,
  person?: Person,
): Promise<void> {
  const { gateways, journal } = scene;
  let moves: Moves = [];
  await watch(scene, { kind: 'match', id }, async ({ event, data }) => {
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
  // Too late, so it must change nothing.
  await cancel(scene, id);
}

async function cancel({ gateways, journal }: Scene, id: string): Promise<void> {
  const game = await gateways.command(`/api/game/${id}/cancel`, {}, gameSchema);
  if (game) journal.endings.push({ kind: 'match', id, state: outcomeOf(game) });
}
