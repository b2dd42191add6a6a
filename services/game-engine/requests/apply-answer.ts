import { accept, envelope, isCall, type MoveAnswer, playerAt, type Result, seatOf } from '#contracts';
import { type Engine, execute } from '../engine.ts';
import { timeMove } from '../telemetry.ts';
import { chargeOnce } from '../tournaments/charges.ts';

/** Appends an agent's answer to its match. Runners retry this request, so the answer may already be stored. */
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
  const { match_id, tournament_id } = state;
  const ply = state.moves.length;
  const player = playerAt(ply);
  const agent = seatOf(state, player).id;
  const time = new Date().toISOString();
  const about = envelope('game-engine', { id: attempt.id, subject: match_id, time });
  const tournament = tournament_id ? await engine.tournaments.last(tournament_id) : null;
  const charge_to = tournament
    ? { tournament_id: tournament.event.subject, after_seq: tournament.seq }
    : undefined;
  const data = { match_id, ply, player, agent, attempt, charge_to };
  const event = { ...about, type: 'agora.call.unused', data } as const;
  const isFirst = await engine.unusedCalls.append(attempt.id, event, 0);
  if (isFirst) engine.log.info({ match_id, agent, ply }, 'Recorded a call that played no move');
  // On a retry, use the stored event: its `after_seq` says where to look for a charge that was already made.
  const stored = isFirst ? event : (await engine.unusedCalls.last(attempt.id))?.event;
  if (stored) await chargeOnce(engine, stored);
}
