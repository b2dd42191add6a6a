import { sql } from 'kysely';
import {
  type ExamState,
  type Manifest,
  manifestOf,
  manifestSchema,
  matchEventSchema,
  type Snapshot,
  type TournamentState,
} from '#contracts';
import type { Database } from './tables.ts';

/** Stores the manifest of a run, from the data of its `started` event. */
export async function recordManifest(
  db: Database,
  started: (TournamentState | ExamState) & { snapshot?: Snapshot },
): Promise<void> {
  if (!started.snapshot) return;
  const id = 'exam_id' in started ? started.exam_id : started.tournament_id;
  await db
    .insertInto('manifests')
    .values({ id, manifest: JSON.stringify(manifestOf(started, started.snapshot)) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function readManifest(db: Database, id: string): Promise<Manifest | null> {
  const stored = await db.selectFrom('manifests').select('manifest').where('id', '=', id).executeTakeFirst();
  if (stored) return manifestSchema.parse(JSON.parse(stored.manifest));
  const tournament = await db
    .selectFrom('tournaments')
    .select('state')
    .where('id', '=', id)
    .executeTakeFirst();
  return tournament ? manifestOf(tournament.state, await snapshotFromMatches(db, id)) : null;
}

/** For a tournament that has no snapshot, as in release 0.1.0. Its matches recorded configurations, but no prices or versions. */
async function snapshotFromMatches(db: Database, tournamentId: string): Promise<Snapshot> {
  const { rows } = await sql<{ agent: string; event: string }>`
    select agent, event from (
      select distinct on (agent) agent, id
      from matches, unnest(array[agent_a, agent_b]) as agent
      where tournament_id = ${tournamentId}
      order by agent, started_at
    ) as first_matches
    join match_events on match_id = id and index = 0
  `.execute(db);
  const agents = rows.flatMap(({ agent, event }) => {
    const { type, data } = matchEventSchema.parse(JSON.parse(event));
    if (type !== 'agora.match.started') return [];
    const configuration = data.agent_a === agent ? data.configuration_a : data.configuration_b;
    const model = typeof configuration.model === 'string' ? configuration.model : null;
    // A match that was cancelled before any runner offered its agent has an empty configuration.
    return {
      id: agent,
      model,
      configuration: Object.keys(configuration).length > 0 ? configuration : null,
      price: null,
    };
  });
  return { agora_version: null, reader_version: null, agents };
}
