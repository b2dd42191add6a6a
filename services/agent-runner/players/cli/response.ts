import { type Fault, MAX_REPLY_BYTES, MAX_STDERR_BYTES } from '#contracts';
import { type Ending, failureOf, firstBytes, lastBytes, type ProcessResult } from '../../process/index.ts';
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
    reply: firstBytes(reply, MAX_REPLY_BYTES),
    stderr: lastBytes(`${result.stderr}${unseen}`.trim(), MAX_STDERR_BYTES),
    ...(fault && { fault }),
  };
}

function ownFaultOf({ reply, error }: Report, ending: Ending): Fault | null {
  const fault = (failure: string): Fault => ({ kind: 'agent_error', message: `The CLI ${failure}.` });
  const failure = failureOf(ending);
  if (failure) return fault(failure);
  if (error) return fault('reported an error');
  if (reply === undefined) return ending.kind === 'stopped' ? null : fault('ended without an answer');
  return Buffer.byteLength(reply) > MAX_REPLY_BYTES ? fault('gave a longer answer than is allowed') : null;
}
