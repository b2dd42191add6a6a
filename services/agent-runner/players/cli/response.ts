import type { Fault } from '#contracts';
import { type Ending, failureOf, type ProcessResult } from '../../process/index.ts';
import { TOO_LONG } from '../faults.ts';
import type { Response } from '../player.ts';
import type { Report } from './adapter.ts';
import { providerFaultOf } from './fault.ts';

/** Joins what a CLI reported with how its process ended. */
export function responseOf(report: Report, result: ProcessResult, loginRemedy: string): Response {
  const { reply = '', error, ...usage } = report;
  const unseen = error && !result.stderr.includes(error.text) ? `\n${error.text}` : '';
  const fault = (error && providerFaultOf(error, loginRemedy)) ?? ownFaultOf(report, result.ending);
  const isUnbilled = (error?.status ?? 0) >= 400 && !usage.tokens && !usage.costUsd;
  return {
    ...usage,
    ...(isUnbilled && { isUnbilled }),
    reply,
    stderr: `${result.stderr}${unseen}`.trim(),
    ...(fault && { fault }),
  };
}

function ownFaultOf({ reply, error }: Report, ending: Ending): Fault | null {
  const fault = (failure: string): Fault => ({ kind: 'agent_error', message: `The CLI ${failure}.` });
  if (ending.kind === 'overflowed') return TOO_LONG;
  const failure = failureOf(ending);
  if (failure) return fault(failure);
  if (error) return fault('reported an error');
  return reply === undefined && ending.kind !== 'stopped' ? fault('ended without an answer') : null;
}
