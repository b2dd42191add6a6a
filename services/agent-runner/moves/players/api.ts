/** A model behind an HTTP API as a player: one prompt, no tools, no history. */
import type { Fault } from '#contracts';
import type { Failure } from '../../models/failure.ts';
import type { Model } from '../../models/model.ts';
import { CUT_OFF, refused, unavailable } from './faults.ts';
import type { Player, Question, Response } from './player.ts';

export function apiPlayer(model: Model, system: string | undefined): Player {
  async function ask({ prompt, signal }: Question): Promise<Response> {
    const { text, reasoning, diagnostics, usage, failure } = await model.call({
      system,
      messages: [{ role: 'user', content: prompt }],
      signal,
    });
    return {
      reply: text,
      reasoning,
      stderr: diagnostics,
      model: usage.model,
      tokens: usage.tokens,
      costUsd: usage.costUsd,
      fault: failure && faultOf(failure),
    };
  }

  return { prepare: (signal) => model.prepare(signal), ask, diagnose: async () => model.problem };
}

/** Only the token limit is held against the agent, as it is part of its configuration. */
function faultOf({ kind, message, retryAfterMs }: Failure): Fault {
  if (kind === 'token_limit') return CUT_OFF;
  return kind === 'outage' || kind === 'bad_generation'
    ? unavailable(message, retryAfterMs)
    : refused(message);
}
