import { envelope, type ResultEvent } from '#contracts';
import type { Delivery, EventLog, Logger } from '#kit';
import type { SolverPool } from './pool/pool.ts';

interface Grader {
  pool: SolverPool;
  results: EventLog<ResultEvent>;
  log: Logger;
  signal: AbortSignal;
}

/** Grades each recorded match. The events come from a durable log, so none is missed while the analyst is down. */
export async function gradeResults(grader: Grader, batch: Delivery<ResultEvent>[]): Promise<void> {
  await Promise.all(batch.map((delivery) => gradeResult(grader, delivery).then(delivery.ack)));
}

async function gradeResult(
  { pool, results, log, signal }: Grader,
  { event, seq, redelivered }: Delivery<ResultEvent>,
): Promise<void> {
  if (event.type !== 'agora.result.recorded') return;
  const { id, moves, opening, winner_player } = event.data;
  if (redelivered && (await results.last(id))?.seq !== seq) return;
  const grading = await pool.run('grade', { moves, opening, winner_player }, 'backlog', signal);
  const about = envelope('analyst', { id: `${id}:graded`, subject: id, time: new Date().toISOString() });
  // The append succeeds only directly after the `recorded` event, so a match graded twice gets one event.
  const isFirst = await results.append(
    id,
    { ...about, type: 'agora.result.graded', data: { match_id: id, ...grading } },
    seq,
  );
  if (isFirst) log.info({ match_id: id, losing_ply: grading.losing_ply }, 'Match graded');
}
