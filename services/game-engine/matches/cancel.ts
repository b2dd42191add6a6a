import { accept, type MatchEvent, type Result, refuse, stateAfter, unknownMatch } from '#contracts';
import { type Engine, execute } from '../engine.ts';

/** Cancels a match, trying again if a move is appended first. The loop ends, as a match has a bounded number of events. */
export async function cancelMatch(
  engine: Engine,
  match_id: string,
  detail: string,
): Promise<Result<MatchEvent>> {
  for (;;) {
    const last = await engine.matches.last(match_id);
    if (!last) return unknownMatch(match_id);
    const state = stateAfter(last.event);
    if (state.status === 'cancelled') return accept(last.event);
    if (state.status === 'finished') return refuse(409, `The match ${match_id} has already finished.`);
    await execute(engine, { state, seq: last.seq }, { type: 'cancel', detail });
  }
}
