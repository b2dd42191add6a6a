import {
  type AgentRef,
  MATCH_LOG,
  MOVE_QUEUE,
  type MoveJob,
  type OwedMove,
  playerAt,
  seatOf,
} from '#contracts';
import { type Bus, issueJob, type TraceContext } from '#kit';
import { traceIssue } from '../telemetry.ts';

/** Queues a job that asks `agent` for the move. Does nothing if that job is already queued or running. */
export function issueMoveJob(bus: Bus, agent: AgentRef, owed: OwedMove, cause?: TraceContext): Promise<void> {
  const { state, seq } = owed;
  const { match_id, tournament_id, moves, faults, seed } = state;
  const { timeout_ms } = seatOf(state, playerAt(moves.length));
  const job: MoveJob = {
    key: `${match_id}.${seq}`,
    agent: { id: agent.id, config_id: agent.config_id },
    question: { moves, faults, timeout_ms, conversation_id: match_id, seed },
    origin: { kind: 'match', id: match_id },
    issuer: 'game-engine',
    issuer_data: owed,
    wanted_while_last: { stream: MATCH_LOG.stream, id: match_id, seq },
    budget: tournament_id === null ? undefined : { tournament_id },
  };
  return traceIssue(bus, state, agent, cause, () => issueJob(bus, MOVE_QUEUE, agent, job));
}
