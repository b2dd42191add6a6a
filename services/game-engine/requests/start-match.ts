import {
  accept,
  type Configuration,
  findPlayable,
  type MatchSetup,
  type Result,
  type Seat,
  type StartRequest,
  type StartResponse,
  start,
  UNRATED_REASONS,
  whyOptionsAreUnrated,
} from '#contracts';
import type { Engine } from '../engine.ts';
import { seatTokensOf } from './human-seat.ts';

export type Contender = Seat & { configuration: Configuration };

type Terms = Pick<MatchSetup, 'match_id' | 'opening' | 'tournament_id' | 'over_a2a' | 'own_table_only'> & {
  whyUnrated?: string;
};

interface Start {
  match_id: string;
  request: StartRequest;
  for_key?: boolean;
  over_a2a?: boolean;
}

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
  const terms = {
    match_id,
    opening: request.opening ?? [],
    tournament_id: null,
    // Always set this field. History treats a match without it as not yet checked for a time handicap.
    own_table_only: false,
    over_a2a,
    whyUnrated: whyOptionsAreUnrated(request) ?? (for_key ? UNRATED_REASONS.key : undefined),
  };
  return engine.capacity.admitMatch(for_key, () => beginMatch(engine, terms, timed(a.value), timed(b.value)));
}

/** Appends the match's `started` event, unless the match already exists. */
export async function beginMatch(
  { matches, log }: Engine,
  { whyUnrated, ...terms }: Terms,
  a: Contender,
  b: Contender,
): Promise<void> {
  const setup: MatchSetup = {
    ...terms,
    agent_a: a.id,
    agent_b: b.id,
    config_a: a.config_id,
    config_b: b.config_id,
    kind_a: a.kind,
    kind_b: b.kind,
    timeout_a_ms: a.timeout_ms,
    timeout_b_ms: b.timeout_ms,
  };
  const started = start(setup, [a.configuration, b.configuration], new Date().toISOString(), whyUnrated);
  if (await matches.append(terms.match_id, started, 0)) {
    log.info({ match_id: terms.match_id, agent_a: a.id, agent_b: b.id }, 'Match started');
  }
}
