/** The matches that the history suite reads. They are skewed like real data, since skew causes bad query plans. */
import { sql } from 'kysely';
import { type ApiClient, tournamentCreatedSchema } from '#contracts';
import type { Database } from '../../../../services/history/admin.ts';
import { until } from '../measure/with-stack.ts';
import { addCopies } from './copies.ts';

const PLAYED_OF_EACH = 12;
/** Each kind's share of the smaller data set. The larger set has no more of these matches, and they are its oldest. */
const SHARES = { withEvents: 0.01, tournament: 0.1, retired: 0.3 };
const CANCELLED_SHARE = 0.01;
const SELF_PLAY_SHARE = 0.5;

export interface Originals {
  /** Two tournaments between `greedy` and `random`. Only the copies of `whole` include their events. */
  tournaments: { whole: string; large: string };
  ids: Record<'whole' | 'large' | 'retired' | 'common' | 'selfPlay' | 'cancelled', string[]>;
}

/** Has the stack play a few matches of each kind. Those of `rare` are never copied. */
export async function playOriginals(api: ApiClient, db: Database): Promise<Originals> {
  const play = (agent_a: string, agent_b: string): Promise<string[]> =>
    Promise.all(Array.from({ length: PLAYED_OF_EACH }, () => api.startMatch({ agent_a, agent_b })));
  const playTournament = async (): Promise<string> => {
    const request = { agents: ['greedy', 'random'], pairs: PLAYED_OF_EACH / 2 };
    return (await api.create('/api/tournaments', request, tournamentCreatedSchema)).tournament_id;
  };
  const [rare, cancelled] = [await play('rare', 'random'), await play('human', 'greedy')];
  await Promise.all(cancelled.map((id) => api.cancelMatch(id)));
  const loose = {
    retired: await play('minimax', 'greedy'),
    common: await play('random', 'greedy'),
    selfPlay: await play('random', 'random'),
    cancelled,
  };
  const tournaments = { whole: await playTournament(), large: await playTournament() };
  const total = rare.length + PLAYED_OF_EACH * Object.keys({ ...loose, ...tournaments }).length;
  await until(
    'the first matches to be counted',
    async () => (await db.selectFrom('counted_matches').select('match_id').execute()).length === total,
  );
  const idsIn = async (tournament: string): Promise<string[]> =>
    (await api.history({ tournament })).items.map(({ id }) => id);
  return {
    tournaments,
    ids: { ...loose, whole: await idsIn(tournaments.whole), large: await idsIn(tournaments.large) },
  };
}

export async function addOldMatches(db: Database, { ids }: Originals, smallerSize: number): Promise<void> {
  const count = (share: number): number => Math.round(share * smallerSize);
  // Autovacuum would disturb the timed reads. `growTo` runs `analyze` instead.
  await sql`alter table matches set (autovacuum_enabled = false)`.execute(db);
  await addCopies(db, { of: ids.whole, count: count(SHARES.withEvents), withEvents: true });
  await addCopies(db, { of: ids.large, count: count(SHARES.tournament) });
  await addCopies(db, { of: ids.retired, count: count(SHARES.retired) });
}

export async function growTo(db: Database, { ids }: Originals, size: number): Promise<void> {
  const { rows } = await sql<{ count: string }>`select count(*) from matches`.execute(db);
  const missing = size - Number(rows[0]?.count);
  const cancelled = Math.round(missing * CANCELLED_SHARE);
  const selfPlay = Math.round(missing * SELF_PLAY_SHARE);
  await addCopies(db, { of: ids.cancelled, count: cancelled });
  await addCopies(db, { of: ids.common, count: missing - cancelled - selfPlay });
  await addCopies(db, { of: ids.selfPlay, count: selfPlay });
  await sql`analyze`.execute(db);
  // Flush now, so that Postgres is not still writing during the timed reads.
  await sql`checkpoint`.execute(db);
}

/** How many games the leaderboard must show for an agent. */
export async function ratedGamesOf(db: Database, agent: string): Promise<number> {
  const { rows } = await sql<{ count: string }>`
    select count(*) from matches where rated and agent_a <> agent_b and ${agent} in (agent_a, agent_b)
  `.execute(db);
  return Number(rows[0]?.count);
}
