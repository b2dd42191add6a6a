import { type Configuration, type MatchSetup, type Seat, start } from '#contracts';
import type { Engine } from '../engine.ts';

export type Contender = Seat & { configuration: Configuration };

type Options = Pick<
  MatchSetup,
  'match_id' | 'opening' | 'seed' | 'tournament_id' | 'over_a2a' | 'seat_hashes' | 'own_table_only'
> & {
  whyUnrated?: string;
};

/** Appends the match's `started` event, unless the match already exists. */
export async function beginMatch(
  { matches, log }: Engine,
  { whyUnrated, ...options }: Options,
  a: Contender,
  b: Contender,
): Promise<void> {
  const setup: MatchSetup = {
    ...options,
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
  if (await matches.append(options.match_id, started, 0)) {
    log.info({ match_id: options.match_id, agent_a: a.id, agent_b: b.id }, 'Match started');
  }
}
