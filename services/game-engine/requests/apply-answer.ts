import {
  accept,
  envelope,
  isCall,
  type MoveAnswer,
  playerAt,
  type Result,
  seatOf,
  spendOf,
} from '#contracts';
import { type Engine, execute } from '../engine.ts';
import { timeMove } from '../telemetry.ts';
import { commit } from '../tournaments/commit.ts';

/** Puts an agent's answer in the log. A runner repeats it until it hears back, so it may be there already. */
export async function applyAnswer(engine: Engine, answer: MoveAnswer): Promise<Result<'appended' | 'stale'>> {
  const { job, attempt, reading } = answer;
  if (reading) {
    const stored = await execute(engine, job, { type: 'answer', attempt, reading });
    engine.consumer.acknowledge(job.receipt);
    if (stored.length > 0) timeMove(engine.bus.metrics, answer);
    if (stored.length > 0 || (await wasAppended(engine, answer))) return accept('appended');
  }
  await recordUnused(engine, answer);
  return accept('stale');
}

async function wasAppended({ matches }: Engine, { job, attempt }: MoveAnswer): Promise<boolean> {
  const next = await matches.next(job.state.match_id, job.seq);
  return next !== null && isCall(next.event) && next.event.data.attempt.id === attempt.id;
}

async function recordUnused(engine: Engine, { job: { state }, attempt }: MoveAnswer): Promise<void> {
  const isBuiltIn = attempt.prompt === null;
  if (isBuiltIn) return;
  const { match_id } = state;
  const ply = state.moves.length;
  const player = playerAt(ply);
  const agent = seatOf(state, player).id;
  const about = envelope('game-engine', {
    id: attempt.id,
    subject: match_id,
    time: new Date().toISOString(),
  });
  const data = { match_id, ply, player, agent, attempt };
  const isFirst = await engine.unusedCalls.append(
    attempt.id,
    { ...about, type: 'agora.call.unused', data },
    0,
  );
  if (!isFirst) return;
  engine.log.info({ match_id, agent, ply }, 'Recorded a call that played no move');
  if (state.tournament_id)
    await commit(engine, state.tournament_id, { type: 'charge', match_id, agent, spend: spendOf(attempt) });
}
