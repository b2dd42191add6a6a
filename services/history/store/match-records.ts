import { sql } from 'kysely';
import {
  type Configuration,
  type Grading,
  type MatchSummary,
  matchEventSchema,
  type Player,
} from '#contracts';
import type { Call } from '../calls.ts';
import type { Database } from './tables.ts';

/** Everything stored about a match, except its prompts and replies. */
export interface MatchRecord {
  match: MatchSummary;
  /** Each side's configuration, or null until the match's `started` event is stored. */
  configurations: Record<Player, Configuration> | null;
  calls: Call[];
  /** Calls whose answer the match did not use, in the order in which they were stored. */
  unused: Call[];
  grading: Grading | null;
}

/** Returns the records in the order of `ids`. */
export async function readMatchRecords(db: Database, ids: readonly string[]): Promise<MatchRecord[]> {
  const { rows } = await sql<Omit<MatchRecord, 'configurations'> & { started: string | null }>`
    select summary as match,
      (select event from match_events where match_id = id and index = 0) as started,
      (select coalesce(json_agg(call order by index), '[]') from match_events where match_id = id and call is not null) as calls,
      (select coalesce(json_agg(call order by position), '[]') from unused_calls where match_id = id) as unused,
      (select grading from gradings where match_id = id) as grading
    from unnest(${ids}::uuid[]) with ordinality as wanted (id, place)
    join matches using (id)
    order by place
  `.execute(db);
  return rows.map(({ started, ...row }) => ({ ...row, configurations: configurationsIn(started) }));
}

function configurationsIn(text: string | null): MatchRecord['configurations'] {
  const event = text === null ? null : matchEventSchema.parse(JSON.parse(text));
  if (event?.type !== 'agora.match.started') return null;
  return { X: event.data.configuration_a, O: event.data.configuration_b };
}
