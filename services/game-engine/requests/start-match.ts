import type { z } from 'zod';
import {
  accept,
  findPlayable,
  type Result,
  type START_MATCH,
  type StartResponse,
  UNRATED_REASONS,
  whyOptionsAreUnrated,
} from '#contracts';
import type { Engine } from '../engine.ts';
import { beginMatch, type Contender } from '../matches/begin.ts';
import { seatHashesOf, seatTokensOf } from './human-seat.ts';

type Start = z.infer<typeof START_MATCH.input>;

export async function startMatch(engine: Engine, wanted: Start): Promise<Result<StartResponse>> {
  const { match_id, request } = wanted;
  const begun = await beginIfAble(engine, wanted);
  // If the match already exists, this is a repeated request. It succeeds even if a new start would now be refused.
  if (!begun.ok && !(await engine.matches.last(match_id))) return begun;
  return accept({ game_id: match_id, seat_tokens: seatTokensOf(engine, match_id, request) });
}

async function beginIfAble(
  engine: Engine,
  { match_id, request, for_key = false, over_a2a }: Start,
): Promise<Result<null>> {
  const announcements = await engine.roster.values();
  const [a, b] = [findPlayable(request.agent_a, announcements), findPlayable(request.agent_b, announcements)];
  if (!a.ok) return a;
  if (!b.ok) return b;
  const timed = (agent: Contender): Contender => ({
    ...agent,
    timeout_ms: request.move_timeout_ms ?? agent.timeout_ms,
  });
  const options = {
    match_id,
    opening: request.opening ?? [],
    seed: request.seed,
    tournament_id: null,
    // Always set this field. History treats a match without it as not yet checked for a time handicap.
    own_table_only: false,
    over_a2a,
    seat_hashes: seatHashesOf(engine, match_id, request),
    whyUnrated: whyOptionsAreUnrated(request) ?? (for_key ? UNRATED_REASONS.key : undefined),
  };
  return engine.capacity.admitMatch(for_key, () =>
    beginMatch(engine, options, timed(a.value), timed(b.value)),
  );
}
