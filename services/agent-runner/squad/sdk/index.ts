/** The driver on the Claude Agent SDK. The SDK is large, so a runner loads it only when a turn needs it. */
import type { Price } from '#contracts';
import { Server } from '../../models/server.ts';
import { Transport } from '../../models/transport.ts';
import type { AgentTurn, Conversation, Driver, RunResult } from '../driver/driver.ts';
import { type Access, accessOf } from './access.ts';
import { sdkPricing } from './prices.ts';
import { programProblem } from './program.ts';
import { MAX_SILENCE_MS } from './upstream.ts';

export interface SdkSettings {
  model: string;
  price: Price | null;
  /** The role's own environment variables, which override the host's. */
  env: Record<string, string>;
  webSearch: boolean;
  /** Whether to tell a user who has no key that their stored `claude` login is not used. */
  detectLogin: boolean;
}

export function sdkDriver(settings: SdkSettings, hostEnv: NodeJS.ProcessEnv): Driver {
  const access = accessOf(settings, hostEnv);
  const server = 'problem' in access ? null : localServerOf(access, settings.model, hostEnv);
  const contextWindow: Driver['contextWindow'] = async () => (await server?.describe())?.window;

  async function run(turn: AgentTurn, conversation: Conversation): Promise<RunResult> {
    if ('problem' in access) return { stop: { kind: 'refused', reason: access.problem }, hasAdvanced: false };
    const { runSession } = await import('./session.ts');
    const upstream = { access, hostEnv, maxSilenceMs: MAX_SILENCE_MS, window: await contextWindow() };
    return runSession({ turn, settings, upstream }, conversation);
  }

  return {
    kind: 'sdk',
    model: settings.model,
    format: 'claude-agent-sdk/1',
    usesSubscription: !('problem' in access) && access.usesSubscription,
    hasPrice: sdkPricing(settings.model, settings.price).price !== null,
    contextWindow,
    diagnose: async () => ('problem' in access ? access.problem : programProblem()),
    run,
  };
}

/**
 * A probe for the context size of a local endpoint, or null for a hosted one. Ollama and llama.cpp also speak
 * Anthropic's API, with a context far smaller than Claude's.
 */
function localServerOf(
  { endpoint, headers }: Access,
  model: string,
  hostEnv: NodeJS.ProcessEnv,
): Server | null {
  if (!endpoint.localServer) return null;
  const transport = new Transport(endpoint, headers, hostEnv);
  return new Server(transport, { url: endpoint.url, model, key: '', isOllama: false });
}
