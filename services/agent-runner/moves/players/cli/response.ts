import type { Fault } from '#contracts';
import { type Ending, failureOf, type ProcessResult } from '../../../process/index.ts';
import { CUT_OFF, ONLY_REASONING, refused, TOO_LONG, unavailable } from '../faults.ts';
import type { Response } from '../player.ts';
import type { Finish, Report } from './adapter.ts';
import { BLOCKED, providerFaultOf } from './fault.ts';

const FINISH_FAULTS: Record<Finish, Fault> = {
  length: CUT_OFF,
  content_filter: BLOCKED,
  only_reasoning: ONLY_REASONING,
};

/** Builds the response from the CLI's parsed output and from how its process ended. */
export function responseOf(report: Report, result: ProcessResult, loginRemedy: string): Response {
  const { reply = '', finish, error, ...rest } = report;
  const unseen = error && !result.stderr.includes(error.text) ? `\n${error.text}` : '';
  const fault =
    (finish && FINISH_FAULTS[finish]) ??
    (error && providerFaultOf(error, loginRemedy)) ??
    ownFaultOf(report, result.ending);
  const wasRejected = error?.isBeforeCall || (error?.status ?? 0) >= 400;
  const isUnbilled = wasRejected && !rest.tokens && !rest.costUsd;
  return {
    ...rest,
    ...(isUnbilled && { isUnbilled }),
    reply,
    stderr: `${result.stderr}${unseen}`.trim(),
    ...(fault && { fault }),
  };
}

/** The fault when the CLI itself failed, or null. The model cannot have caused that, so the game is not rated. */
function ownFaultOf({ reply, error }: Report, ending: Ending): Fault | null {
  if (ending.kind === 'overflowed') return TOO_LONG;
  if (ending.kind === 'killed')
    return unavailable(`The CLI ${failureOf(ending)}. Its host may be out of memory.`);
  const hasNoAnswer = reply === undefined && ending.kind !== 'stopped';
  const failure =
    failureOf(ending) ?? (error ? 'reported an error' : hasNoAnswer && 'ended without an answer');
  return failure ? refused(`The CLI ${failure}. To see what it printed, run "agora doctor --try".`) : null;
}
