import { omitBy } from 'es-toolkit';
import type { ApiClient, ResumeRequest, RunKind } from '#contracts';
import { UsageError } from '../../stack/errors.ts';
import { limitsOf, type StartOptions } from './options.ts';
import { runCommandText } from './run.ts';

/** The body that starts a run. The gateway validates it. */
export interface RunRequest extends ResumeRequest {
  budget_usd?: number;
  move_timeout_ms?: number;
  [field: string]: unknown;
}

/** Builds a request from the command line and the manifest that it names. `fields` are those of this kind of run. */
export async function requestOf(
  api: ApiClient,
  kind: RunKind,
  typedAgents: readonly string[],
  options: StartOptions,
  fields: RunRequest,
): Promise<RunRequest> {
  const { budget, seed, timeout, manifest } = options;
  const agents = typedAgents.flatMap((list) => list.split(',')).filter(Boolean);
  const move_timeout_ms = timeout && Math.round(timeout * 1000);
  const typed = { ...fields, ...limitsOf(options), budget_usd: budget, seed, move_timeout_ms };
  if (manifest === undefined) {
    if (agents.length > 0) return { ...typed, agents };
    const help = runCommandText(kind, '--help');
    throw new UsageError(`Name the agents, or give a --manifest. \`${help}\` shows the usage.`);
  }
  const { requestFromManifest } = await import('./manifest.ts');
  const recorded = await requestFromManifest(api, kind, manifest, { agents, move_timeout_ms });
  // A new budget replaces the recorded cap, which would otherwise limit it.
  const cap = budget === undefined ? {} : { max_cost_usd: null };
  return { ...recorded, ...cap, ...omitBy(typed, (value) => value === undefined) };
}
