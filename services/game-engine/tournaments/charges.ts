/**
 * Charges a call that played no move to its tournament. The engine that stores the call charges it at once, so that
 * caps hold. Engines also consume UNUSED_CALLS, in case that engine dies between storing and charging.
 */
import { spendOf, type UnusedCallEvent } from '#contracts';
import type { Delivery } from '#kit';
import type { Engine } from '../engine.ts';
import { commitIfExists } from './commit.ts';

export async function followUpUnusedCalls(engine: Engine, batch: Delivery<UnusedCallEvent>[]): Promise<void> {
  for (const { event, ack } of batch) {
    await chargeOnce(engine, event);
    ack();
  }
}

export async function chargeOnce(engine: Engine, { data }: UnusedCallEvent): Promise<void> {
  const { match_id, agent, attempt, charge_to } = data;
  if (!charge_to) return;
  const { tournament_id } = charge_to;
  let searchedTo = charge_to.after_seq;
  const isCharged = async (): Promise<boolean> => {
    for await (const { event, seq } of engine.tournaments.read(tournament_id, searchedTo)) {
      if (event.type === 'agora.tournament.charged' && event.data.attempt_id === attempt.id) return true;
      searchedTo = seq;
    }
    return false;
  };
  const charge = { match_id, attempt_id: attempt.id, agent, spend: spendOf(attempt) };
  await commitIfExists(engine, tournament_id, { type: 'charge', ...charge }, isCharged);
}
