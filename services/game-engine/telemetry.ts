import {
  type AgentRef,
  type MatchEvent,
  MOVE_QUEUE,
  type MoveAnswer,
  type MoveJob,
  playerAt,
  seatOf,
} from '#contracts';
import { type Bus, issueJob, type Metrics, metric, type TraceContext } from '#kit';

const MOVES = metric('moves_total', 'Moves that were logged.');
const FAULTS = metric('faults_total', 'Calls that gave no move.', 'agent', 'kind');
const ENDINGS = metric('matches_ended_total', 'Matches that ended.', 'reason');
const LATENCY = metric('move_seconds', 'From when a move is owed until its answer is logged.', 'kind');
const OVERHEAD = metric(
  'move_overhead_seconds',
  "That time, less the agent's own: queues and writes.",
  'kind',
);

export function countEvent(metrics: Metrics, { type, data }: MatchEvent): void {
  if (type === 'agora.match.moved') metrics.count(MOVES, []);
  if (type === 'agora.match.rejected') metrics.count(FAULTS, [data.agent, data.fault.kind]);
  if (type === 'agora.match.ended') metrics.count(ENDINGS, [data.reason]);
}

export function timeMove(metrics: Metrics, { job: { state, owed_at }, attempt }: MoveAnswer): void {
  if (!owed_at) return;
  const { kind } = seatOf(state, playerAt(state.moves.length));
  const tookMs = Date.now() - Date.parse(owed_at);
  metrics.time(LATENCY, [kind], tookMs);
  metrics.time(OVERHEAD, [kind], tookMs - attempt.latency_ms);
}

/** A match's first move belongs to the trace that started it. Each later one begins its own. */
export async function issueTraced(
  bus: Bus,
  agent: AgentRef,
  job: MoveJob,
  cause?: TraceContext,
): Promise<void> {
  const { tracer } = bus;
  if (!tracer) return void (await issueJob(bus, MOVE_QUEUE, agent, job));
  const { match_id, index, moves } = job.state;
  const span = tracer.start('issue move', {
    ...(index === 0 ? { parent: cause ?? null } : { parent: null, link: cause }),
    kind: 'producer',
    attributes: { 'agora.match.id': match_id, 'agora.ply': moves.length, 'agora.agent': agent.id },
  });
  // A job is offered every few seconds while its agent thinks, and those that are refused leave no span.
  if (await tracer.resume(span.context, () => issueJob(bus, MOVE_QUEUE, agent, job))) span.end();
}
