/** Feeds history's store without its consumers, and reads it back. */
import { expect } from 'vitest';
import { type MatchEvent, type Rating, RESULT_LOG, type ResultEvent, type UnusedCallEvent } from '#contracts';
import { type Delivery, EventLog } from '#kit';
import { readLeaderboard } from '../requests/ratings.ts';
import { recordGradings } from '../store/gradings.ts';
import { recordEvents, recordUnusedCalls } from '../store/record-events.ts';
import { type Harness, silent } from './harness.ts';
import { delivered } from './records.ts';

type AnyEvent = MatchEvent | ResultEvent | UnusedCallEvent;

export async function record({ db, bus }: Pick<Harness, 'db' | 'bus'>, events: AnyEvent[]): Promise<void> {
  const from = <Event>(prefix: string): Delivery<Event>[] =>
    events.filter(({ type }) => type.startsWith(prefix)).map((event) => delivered(event as Event));
  await Promise.all([
    recordEvents(db, new EventLog(bus, RESULT_LOG), from<MatchEvent>('agora.match'), silent),
    recordGradings(db, from<ResultEvent>('agora.result')),
    recordUnusedCalls(db, from<UnusedCallEvent>('agora.call')),
  ]);
}

export async function ratingsIn({ db }: Pick<Harness, 'db'>, ...tournaments: string[]): Promise<Rating[]> {
  const read = await readLeaderboard(db, { tournament: tournaments.length > 0 ? tournaments : undefined });
  return read.ok ? read.value : expect.fail(read.problem.detail);
}
