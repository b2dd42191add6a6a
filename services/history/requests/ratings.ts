/** These requests read only the running totals, so their cost does not grow with the number of matches. */
import {
  type AgentProfile,
  accept,
  type LeaderboardQuery,
  type ProfileRequest,
  parseAnchor,
  type Rating,
  type Result,
  refuse,
  type UsageAverages,
} from '#contracts';
import { anchoredLeaderboardOf, leaderboardOf, scoresOf } from '../ratings/leaderboard.ts';
import { parsePlayerKey, playerKeyOf } from '../ratings/players.ts';
import { usageAveragesOf } from '../ratings/usage-averages.ts';
import { firstPageOf } from '../store/page-size.ts';
import type { Database } from '../store/tables.ts';
import { OVERALL, USAGE_SCOPE } from '../store/tallies/contributions.ts';
import { readScopes } from '../store/tallies/read.ts';

const MAX_LISTED_VERSIONS = 1000;
/** The leaderboard comes in one reply, so it may take most of NATS's limit of 1 MiB for a message. */
const MAX_LEADERBOARD_BYTES = 960 * 1024;

export async function readLeaderboard(
  db: Database,
  { tournament, anchor }: LeaderboardQuery,
): Promise<Result<Rating[]>> {
  const { meetings, tallies } = await readScopes(db, tournament ?? [OVERALL]);
  const pinned = anchor && parseAnchor(anchor);
  const rows = pinned
    ? anchoredLeaderboardOf(meetings, tallies, pinned)
    : accept(leaderboardOf(meetings, tallies));
  return rows.ok ? accept(firstPageOf(rows.value, MAX_LEADERBOARD_BYTES)) : rows;
}

export async function readProfile(db: Database, request: ProfileRequest): Promise<Result<AgentProfile>> {
  const { agent, config_id, model } = request;
  const versions = await readVersions(db, agent);
  if (versions.length === 0)
    return refuse(
      404,
      `"${agent}" has not played a match to its end, void ones aside. GET /api/leaderboard lists the rated agents.`,
    );
  const version = versions.find(
    (each) => (!config_id || each.config_id === config_id) && (!model || each.model === model),
  );
  if (!version) {
    const wanted = [config_id, model].filter(Boolean).join(' ');
    const known = versions.map(playerKeyOf).join('; ');
    return refuse(404, `"${agent}" has never played as ${wanted}. Its versions are ${known}.`);
  }
  const player = playerKeyOf(version);
  const { meetings, tallies } = await readScopes(db, [OVERALL]);
  const ratings = leaderboardOf(meetings, tallies);
  const scores = scoresOf(player, meetings);
  return accept({
    agent,
    ...parsePlayerKey(player),
    versions,
    rating: ratings.find((rating) => playerKeyOf(rating) === player) ?? null,
    head_to_head: ratings.flatMap(({ agent, config_id, model }) => {
      const score = scores.get(playerKeyOf({ config_id, model }));
      return score ? { agent, config_id, model, ...score } : [];
    }),
    worst_blunders: tallies.get(player)?.blunders ?? [],
  });
}

export async function readUsageAverages(db: Database, configIds: string[]): Promise<UsageAverages[]> {
  if (configIds.length === 0) return [];
  const rows = await db
    .selectFrom('tallies')
    .select(['player as config_id', 'tally'])
    .where('scope', '=', USAGE_SCOPE)
    .where('player', 'in', configIds)
    .execute();
  const withReplies = rows.filter(({ tally }) => tally.usage.replies > 0);
  return withReplies.map(({ config_id, tally }) => ({ config_id, ...usageAveragesOf(tally) }));
}

async function readVersions(db: Database, agent: string): Promise<AgentProfile['versions']> {
  const rows = await db
    .selectFrom('versions')
    .select(['player', 'games', 'last_played_at'])
    .where('agent', '=', agent)
    .orderBy('last_played_at', 'desc')
    .orderBy('player')
    .limit(MAX_LISTED_VERSIONS)
    .execute();
  return rows.map(({ player, games, last_played_at }) => ({
    ...parsePlayerKey(player),
    games,
    last_played_at: last_played_at.toISOString(),
  }));
}
