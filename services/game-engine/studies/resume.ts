import { accept, type Result, type ResumeRequest, refuse, whyUncappable } from '#contracts';
import { capReached } from './caps.ts';
import type { Study } from './study.ts';

export interface Resumption {
  limits: ResumeRequest;
  newlyPriced: ReadonlySet<string>;
}

/**
 * Resumes a study with these limits, and ends every agent's backoff. This also works on one that is already running.
 * `spent` is the same study with the spend that it has yet to count, such as that of its running matches.
 */
export function resumed<State extends Study>(
  study: State,
  { limits, newlyPriced }: Resumption,
  spent: Study = study,
): Result<State> {
  const afterResuming = <Of extends Study>(state: Of): Of => ({
    ...state,
    ...limits,
    status: 'running',
    reason: null,
    entrants: state.entrants.map((entrant, place) => ({
      ...entrant,
      has_price: entrant.has_price || newlyPriced.has(entrant.id),
      excused_calls: spent.entrants[place]?.spend.unpriced_calls ?? 0,
      trouble: null,
    })),
  });
  const state = afterResuming(study);
  const uncappable = state.max_cost_usd === null ? null : whyUncappable(state.entrants);
  if (uncappable) return refuse(400, uncappable);
  const cap = capReached(afterResuming(spent));
  return cap ? refuse(409, cap) : accept(state);
}
