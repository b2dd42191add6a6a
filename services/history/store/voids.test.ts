import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MATCH_LOG, VOID_LOG } from '#contracts';
import { EventLog } from '#kit';
import { SEEDED, wholeGames, X_WINS } from '../../../contracts/testing/fixtures.ts';
import { history } from '../app.ts';
import { listMatches } from '../requests/list-matches.ts';
import { readProfile, readUsageAverages } from '../requests/ratings.ts';
import { setVoid } from '../requests/set-void.ts';
import { type Harness, startHarness } from '../testing/harness.ts';
import { ratingsIn, record } from '../testing/record.ts';
import { configOf, game, graded, unusedCall } from '../testing/records.ts';
import { applyVoid } from './voids.ts';

const attempt = { cost_usd: 0.25, tokens: { input: 9, output: 1 }, model: 'm' };

const mark = (harness: Harness, id: string, kind: 'match' | 'tournament', voided: boolean) =>
  setVoid(harness.db, new EventLog(harness.bus, VOID_LOG), { id, kind, voided });

const figuresIn = async (harness: Harness) => [
  await ratingsIn(harness),
  await readProfile(harness.db, { agent: 'ada' }),
  await readUsageAverages(harness.db, [configOf('ada')]),
];

test('void games leave every figure as if they had not been played, whatever arrives later', async () => {
  const tournament_id = randomUUID();
  const played = fc.sample(wholeGames, { ...SEEDED, numRuns: 12 });
  const partsOf = (moves: number[], opponent: string, setup = {}, latency_ms = 5) => {
    const events = game('ada', opponent, moves, { setup, attempt: { ...attempt, latency_ms } });
    return [...events, graded(events, [4, 6]), unusedCall(events, { cost_usd: 0 })];
  };
  const kept = played.slice(0, 8).flatMap((moves) => partsOf([...moves], 'bob'));
  const single = partsOf(X_WINS, 'cy');
  const inTournament = played.slice(6).flatMap((moves) => partsOf([...moves], 'bob', { tournament_id }, 1));
  const [without, whole, harness] = [await startHarness(), await startHarness(), await startHarness()];
  await record(without, kept);
  await record(whole, [...kept, ...single, ...inTournament]);

  await record(harness, [...kept, ...single.slice(0, -2), ...inTournament.slice(0, inTournament.length / 2)]);
  for (let time = 0; time < 2; time++) {
    await mark(harness, single[0]!.subject, 'match', true);
    await mark(harness, tournament_id, 'tournament', true);
    expect(await figuresIn(harness)).toEqual(await figuresIn(without));
    await record(harness, [...single, ...inTournament]);
  }
  expect(await figuresIn(harness)).toEqual(await figuresIn(without));
  expect(await ratingsIn(harness, tournament_id)).toEqual([]);
  const listed = await listMatches(harness.db, { limit: 50 });
  expect(listed.ok && listed.value.matches.filter(({ voided }) => voided)).toHaveLength(7);

  const stale = await new EventLog(harness.bus, VOID_LOG).last(tournament_id);
  await mark(harness, single[0]!.subject, 'match', false);
  await mark(harness, tournament_id, 'tournament', false);
  await applyVoid(harness.db, stale!.event);
  expect(await figuresIn(harness)).toEqual(await figuresIn(whole));
});

test('a mark that one store has lost comes back from the other', async () => {
  const [harness, other] = [await startHarness(), await startHarness()];
  const [onlyInLog, onlyInPostgres, kept] = [1, 2, 3].map(() => game('ada', 'bob', X_WINS));
  await mark({ ...harness, db: other.db }, onlyInLog![0]!.subject, 'match', true);
  await mark({ ...harness, bus: other.bus }, onlyInPostgres![0]!.subject, 'match', true);
  await harness.append(MATCH_LOG, [...onlyInLog!, ...onlyInPostgres!, ...kept!]);
  await harness.run(history);
  const voided = { voided: true, status: 'finished' };
  await expect
    .poll(async () => {
      const listed = await listMatches(harness.db, { limit: 5 });
      return listed.ok && listed.value.matches.toSorted((a, b) => Number(a.voided) - Number(b.voided));
    })
    .toMatchObject([{ ...voided, voided: false }, voided, voided]);
  await expect.poll(() => ratingsIn(harness)).toMatchObject([{ games: 1 }, { games: 1 }]);
  await expect
    .poll(() => new EventLog(harness.bus, VOID_LOG).last(onlyInPostgres![0]!.subject))
    .toMatchObject({ event: { data: { voided: true } } });
});
