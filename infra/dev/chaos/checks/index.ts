/** The verdict on a run: pure functions of what the clients were told and what the stores hold. */
import { finalStatesStayFinal, noForfeitByUs, noSupersededOwnerWrote } from './authority.ts';
import type { Check, Evidence } from './check.ts';
import { allWorkEnds, everyKindOfWorkHappened, noProcessIsLeft, nothingSurprised } from './ending.ts';
import { acknowledgedIsKeptOnce, noEditIsLost, noUnsafeToolRanTwice } from './kept.ts';
import { copiesEqualTheLog, logsAreGaplessAndLegal, viewersSawTheLog } from './logs.ts';
import { budgetsHeld, callsRepeatOnlyWithTheirRunner } from './money.ts';
import { onlyPoisonIsDeadLettered } from './poison.ts';

export const CHECKS = {
  acknowledged: acknowledgedIsKeptOnce,
  edits: noEditIsLost,
  tools: noUnsafeToolRanTwice,
  logs: logsAreGaplessAndLegal,
  copies: copiesEqualTheLog,
  viewers: viewersSawTheLog,
  forfeits: noForfeitByUs,
  owners: noSupersededOwnerWrote,
  finality: finalStatesStayFinal,
  budgets: budgetsHeld,
  repeats: callsRepeatOnlyWithTheirRunner,
  poison: onlyPoisonIsDeadLettered,
  ending: allWorkEnds,
  processes: noProcessIsLeft,
  surprises: nothingSurprised,
  coverage: everyKindOfWorkHappened,
} satisfies Record<string, Check>;
export type CheckName = keyof typeof CHECKS;

export interface Violation {
  check: CheckName;
  breach: string;
}

export function violationsIn(evidence: Evidence): Violation[] {
  return (Object.keys(CHECKS) as CheckName[]).flatMap((check) =>
    [...new Set(CHECKS[check](evidence))].map((breach) => ({ check, breach })),
  );
}
