/** Answers from the running totals alone, so their cost does not grow with the number of matches. */
import {
  type AgentProfile,
  accept,
  type Habits,
  type LeaderboardQuery,
  type ProfileRequest,
  type Rating,
  type Result,
  refuse,
  unknownTournament,
} from '#contracts';
import { habitsOf } from '../ratings/habits.ts';
import { leaderboardOf, type Meeting, scoresOf } from '../ratings/leaderboard.ts';
import type { Tally } from '../ratings/tally.ts';
import { firstPageOf } from '../store/page-size.ts';
import type { Database } from '../store/tables.ts';
import { HABITS, OVERALL } from '../store/tallies/shares.ts';
import { readTournament } from '../store/tournaments.ts';

const MAX_LISTED_VERSIONS = 1000;

export async function readLeaderboard(
  db: Database,
  { tournament }: LeaderboardQuery,
): Promise<Result<Rating[]>> {
  if (tournament && !(await readTournament(db, tournament))) return unknownTournament(tournament);
  const { meetings, tallies } = await readScope(db, tournament ?? OVERALL);
  return accept(firstPageOf(leaderboardOf(meetings, tallies)));
}

export async function readProfile(db: Database, request: ProfileRequest): Promise<Result<AgentProfile>> {
  const { agent } = request;
  const versions = await readVersions(db, agent);
  const config_id = request.config_id ?? versions[0]?.config_id;
  if (!config_id || versions.length === 0)
    return refuse(
      404,
      `"${agent}" has not played a match to its end. GET /api/leaderboard lists the rated agents.`,
    );
  if (!versions.some((version) => version.config_id === config_id)) {
    const known = versions.map((version) => version.config_id).join(', ');
    return refuse(404, `"${agent}" has never played as ${config_id}. Its versions are ${known}.`);
  }
  const { meetings, tallies } = await readScope(db, OVERALL);
  const ratings = leaderboardOf(meetings, tallies);
  const scores = scoresOf(config_id, meetings);
  return accept({
    agent,
    config_id,
    versions,
    rating: ratings.find((rating) => rating.config_id === config_id) ?? null,
    head_to_head: ratings.flatMap((opponent) => {
      const score = scores.get(opponent.config_id);
      return score ? { agent: opponent.agent, config_id: opponent.config_id, ...score } : [];
    }),
    worst_blunders: tallies.get(config_id)?.blunders ?? [],
  });
}

export async function readHabits(db: Database, configIds: string[]): Promise<Habits[]> {
  if (configIds.length === 0) return [];
  const rows = await db
    .selectFrom('tallies')
    .select(['config_id', 'tally'])
    .where('scope', '=', HABITS)
    .where('config_id', 'in', configIds)
    .execute();
  return rows
    .filter(({ tally }) => tally.usage.replies > 0)
    .map(({ config_id, tally }) => ({ config_id, ...habitsOf(tally) }));
}

async function readVersions(db: Database, agent: string): Promise<AgentProfile['versions']> {
  const rows = await db
    .selectFrom('versions')
    .select(['config_id', 'games', 'last_played_at'])
    .where('agent', '=', agent)
    .orderBy('last_played_at', 'desc')
    .orderBy('config_id')
    .limit(MAX_LISTED_VERSIONS)
    .execute();
  return rows.map((row) => ({ ...row, last_played_at: row.last_played_at.toISOString() }));
}

/** From one snapshot, so that both hold the same matches. */
function readScope(
  db: Database,
  scope: string,
): Promise<{ meetings: Meeting[]; tallies: Map<string, Tally> }> {
  return db
    .transaction()
    .setIsolationLevel('repeatable read')
    .execute(async (snapshot) => {
      const meetings = await snapshot.selectFrom('meetings').selectAll().where('scope', '=', scope).execute();
      const rows = await snapshot.selectFrom('tallies').selectAll().where('scope', '=', scope).execute();
      return { meetings, tallies: new Map(rows.map(({ config_id, tally }) => [config_id, tally])) };
    });
}
