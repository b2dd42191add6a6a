import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { envelope, type MatchEvent, type ResultEvent } from '#contracts';
import { TIME, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { startHarness } from '../testing/harness.ts';
import { ratingsIn, record } from '../testing/record.ts';
import { game, graded } from '../testing/records.ts';
import { addMissingLevels } from './add-levels.ts';
import type { Database } from './tables.ts';
import { applyVoid } from './voids.ts';

const LEVELS = [null, 9, 7, 6, 3, 2, 1];
const find = async ({ plies }: { plies: number[] }) => plies.map((ply) => LEVELS[ply] ?? null);

/** O fails to block at ply 5. Without `levels`, the grading is one of release 0.1.0. */
function grading(events: MatchEvent[], levels?: typeof LEVELS): ResultEvent {
  const event = graded(events, [5]);
  if (event.type === 'agora.result.graded')
    for (const grade of event.data.grades) grade.level = levels?.[grade.ply];
  return event;
}

function setVoid(db: Database, [first]: MatchEvent[], voided: boolean) {
  const [id, time] = [first!.subject, voided ? TIME : '2030-01-01T00:00:00.000Z'];
  const about = envelope('history', { id: randomUUID(), subject: id, time });
  return applyVoid(db, { ...about, type: 'agora.void.set', data: { id, kind: 'match', voided } });
}

test('old gradings get their levels once, and then count as new ones do, through voids and repeats', async () => {
  const tournament_id = randomUUID();
  const games = [X_WINS, X_WINS, X_WINS, [2, 3, 2, 3, 2, 3, 2]].map((moves) =>
    game('ada', 'bob', moves, { setup: { tournament_id } }),
  );
  const [voidedBefore, voidedAfter] = [games[0]!, games[3]!];
  const [old, fresh] = [await startHarness(), await startHarness()];
  await record(
    fresh,
    games.flatMap((events) => [...events, grading(events, LEVELS)]),
  );
  await record(
    old,
    games.flatMap((events) => [...events, grading(events)]),
  );
  const expected = await ratingsIn(fresh);
  expect(expected[1]).toMatchObject({
    tactical_games: 4,
    tactical_accuracy: 0.5,
    tactical_levels: [
      { level: 2, moves: 4, best: 0 },
      { level: 6, moves: 4, best: 4 },
      { level: 9, moves: 4, best: 4 },
    ],
  });
  expect(await addMissingLevels(fresh.db, find)).toBe(0);

  expect(await addMissingLevels(old.db, async () => null)).toBe(0);
  expect((await ratingsIn(old))[1]).toMatchObject({
    accuracy: expected[1]!.accuracy,
    graded_games: 4,
    tactical_games: 0,
    tactical_accuracy: null,
  });

  await setVoid(old.db, voidedBefore, true);
  await Promise.all([addMissingLevels(old.db, find), addMissingLevels(old.db, find)]);
  await setVoid(old.db, voidedBefore, false);
  expect(await ratingsIn(old)).toEqual(expected);
  const gradingsIn = (db: Database) => db.selectFrom('gradings').selectAll().orderBy('match_id').execute();
  expect(await gradingsIn(old.db)).toEqual(await gradingsIn(fresh.db));

  for (const { db } of [old, fresh]) await setVoid(db, voidedAfter, true);
  const remaining = await ratingsIn(old, tournament_id);
  expect(remaining[1]).toMatchObject({ tactical_games: 3, tactical_levels: [{ moves: 3 }, {}, {}] });
  expect(remaining).toEqual(await ratingsIn(fresh));
});
