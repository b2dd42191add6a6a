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
} from '#contracts';
import type { Engine } from './engine.ts';
import { seatTokensOf } from './human-seat.ts';

export type Contender = Seat & { configuration: Configuration };

export async function startMatch(
  engine: Engine,
  match_id: string,
  request: StartRequest,
): Promise<Result<StartResponse>> {
  const announcements = await engine.roster.values();
  const [a, b] = [findPlayable(request.agent_a, announcements), findPlayable(request.agent_b, announcements)];
  if (a.ok && b.ok) {
    const timed = (agent: Contender): Contender => ({
      ...agent,
      timeout_ms: request.move_timeout_ms ?? agent.timeout_ms,
    });
    await beginMatch(
      engine,
      { match_id, opening: request.opening ?? [], tournament_id: null },
      timed(a.value),
      timed(b.value),
    );
  } else if (!(await engine.matches.last(match_id))) {
    // Otherwise this is a repeated request, which gets its first answer even though an agent has left since.
    if (!a.ok) return a;
    if (!b.ok) return b;
  }
  return accept({ game_id: match_id, seat_tokens: seatTokensOf(engine, match_id, request) });
}

/** Appends `started`, unless the match has begun already. */
export async function beginMatch(
  { matches, log }: Engine,
  terms: Pick<MatchSetup, 'match_id' | 'opening' | 'tournament_id'>,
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
  const started = start(setup, [a.configuration, b.configuration], new Date().toISOString());
  if (await matches.append(terms.match_id, started, 0)) {
    log.info({ match_id: terms.match_id, agent_a: a.id, agent_b: b.id }, 'Match started');
  }
}
