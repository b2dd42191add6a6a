import {
  type AgentRef,
  type AnswerEvent,
  type MatchEvent,
  type MatchState,
  type MoveAnswer,
  playerAt,
  seatOf,
} from '#contracts';
import { type Bus, type Metrics, metric, type TraceContext } from '#kit';

const MOVES = metric('moves_total', 'Moves that were logged.');
const FAULTS = metric('faults_total', 'Calls that gave no move.', 'agent', 'kind');
const ENDINGS = metric('matches_ended_total', 'Matches that ended.', 'reason');
const ANSWERS = metric('exam_answers_total', 'Answers that exams scored.', 'outcome', 'source');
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

export function countAnswer(metrics: Metrics, { type, data }: AnswerEvent): void {
  if (type === 'agora.answer.scored')
    metrics.count(ANSWERS, [data.outcome, data.reused_from ? 'reused' : 'asked']);
  if (type === 'agora.answer.failed' && data.fault) metrics.count(FAULTS, [data.agent, data.fault.kind]);
}

export function timeMove(metrics: Metrics, { job: { state, owed_at }, attempt }: MoveAnswer): void {
  const { kind } = seatOf(state, playerAt(state.moves.length));
  const tookMs = Date.now() - Date.parse(owed_at);
  metrics.time(LATENCY, [kind], tookMs);
  metrics.time(OVERHEAD, [kind], tookMs - attempt.latency_ms);
}

/** Wraps `issue` in a span. A match's first move joins the trace of the start request; later moves get their own. */
export async function traceIssue(
  { tracer }: Bus,
  { match_id, index, moves }: MatchState,
  agent: AgentRef,
  cause: TraceContext | undefined,
  issue: () => Promise<boolean>,
): Promise<void> {
  if (!tracer) return void (await issue());
  const span = tracer.start('issue move', {
    ...(index === 0 ? { parent: cause ?? null } : { parent: null, link: cause }),
    kind: 'producer',
    attributes: { 'agora.match.id': match_id, 'agora.ply': moves.length, 'agora.agent': agent.id },
  });
  // The job is issued again every few seconds while the agent thinks. Record no span when the queue rejects a repeat.
  if (await tracer.resume(span.context, issue)) span.end();
}
