/**
 * Decides which model each side of a match is credited to. A side may report no model, as after a timeout at its
 * first move, and its loss must still count against a real model. So it is credited to the model that answered for
 * the same configuration nearest in time, or to the configured model if none has answered.
 */
import { sql } from 'kysely';
import type { Player } from '#contracts';
import { answeringModelOf, modelNameOf, playerKeyOf } from '../../ratings/players.ts';
import type { MatchRecord } from '../match-records.ts';
import type { Database } from '../tables.ts';

export interface Credit {
  match_id: string;
  player: Player;
  model: string;
}

/** Stores the seats of finished matches. Returns the seats, new or old, that must now be credited to another model. */
export async function recordSeats(db: Database, records: readonly MatchRecord[]): Promise<Credit[]> {
  if (records.length === 0) return [];
  const seats = records.flatMap(({ match, calls, configurations }) =>
    (['X', 'O'] as const).map((player) => {
      const reported = answeringModelOf(calls.filter((call) => call.player === player));
      return {
        match_id: match.id,
        player,
        config_id: player === 'X' ? match.config_a : match.config_b,
        started_at: match.started_at,
        is_reported: reported !== null,
        model: reported ?? modelNameOf(configurations?.[player].model),
      };
    }),
  );
  await db
    .insertInto('seats')
    .values(seats)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  const reportedSeats = sql`select model, started_at from seats where config_id = silent.config_id and is_reported`;
  // `reporting` skips configurations that have never reported a model, such as bots, so their seats are not scanned.
  const { rows } = await sql<Credit>`
    with reporting as materialized (
      select id from unnest(${[...new Set(seats.map(({ config_id }) => config_id))]}::text[]) as id,
        lateral (select from seats where config_id = id and is_reported order by started_at limit 1) as first
    )
    select match_id, player, nearest.model
    from reporting,
      lateral (select * from seats where config_id = id and not is_reported offset 0) as silent,
      lateral (
        select model from (
          (${reportedSeats} and started_at <= silent.started_at order by started_at desc, match_id desc limit 1)
          union all
          (${reportedSeats} and started_at > silent.started_at order by started_at, match_id limit 1)
        ) as neighbours
        order by abs(extract(epoch from started_at - silent.started_at)), started_at limit 1
      ) as nearest
    where nearest.model is distinct from silent.model
  `.execute(db);
  return rows;
}

export async function creditSeats(db: Database, credits: readonly Credit[]): Promise<void> {
  if (credits.length === 0) return;
  await sql`
    update seats set model = credits.model
    from json_to_recordset(${JSON.stringify(credits)}::json) as credits (match_id uuid, player text, model text)
    where (seats.match_id, seats.player) = (credits.match_id, credits.player)
  `.execute(db);
}

/** Gives each match with the keys of its two players. */
export async function withPlayers<Match extends Pick<MatchRecord, 'match'>>(
  db: Database,
  matches: readonly Match[],
): Promise<(Match & { players: Record<Player, string> })[]> {
  const seats = await db
    .selectFrom('seats')
    .select(['match_id', 'player', 'model'])
    .where('match_id', '=', sql<string>`any(${matches.map(({ match }) => match.id)}::uuid[])`)
    .execute();
  const models = new Map(seats.map(({ match_id, player, model }) => [match_id + player, model]));
  return matches.map((each) => {
    const { id, config_a, config_b } = each.match;
    const X = playerKeyOf({ config_id: config_a, model: models.get(`${id}X`) ?? null });
    const O = playerKeyOf({ config_id: config_b, model: models.get(`${id}O`) ?? null });
    return { ...each, players: { X, O } };
  });
}
