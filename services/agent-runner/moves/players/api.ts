/** A model behind an HTTP API as a player: one prompt, no tools, no history. */
import { pick } from 'es-toolkit';
import type { Fault } from '#contracts';
import type { Failure } from '../../models/failure.ts';
import type { Model } from '../../models/model.ts';
import { CUT_OFF, refused, unavailable } from './faults.ts';
import type { Player, Question, Response } from './player.ts';

export function apiPlayer(model: Model, system: string | undefined): Player {
  async function ask({ prompt, signal }: Question): Promise<Response> {
    const result = await model.call({ system, messages: [{ role: 'user', content: prompt }], signal });
    const { text: reply, reasoning, diagnostics: stderr, usage, failure } = result;
    const fault = failure && faultOf(failure);
    return { reply, reasoning, stderr, fault, ...pick(usage, ['model', 'tokens', 'costUsd']) };
  }

  return { prepare: (signal) => model.prepare(signal), ask, diagnose: async () => model.problem };
}

/** Maps a failed model call to a fault. Only the token limit counts against the agent, whose configuration sets it. */
function faultOf({ kind, message, retryAfterMs }: Failure): Fault {
  if (kind === 'token_limit') return CUT_OFF;
  return kind === 'outage' || kind === 'bad_generation'
    ? unavailable(message, retryAfterMs)
    : refused(message);
}
