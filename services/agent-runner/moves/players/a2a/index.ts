/** A remote A2A agent as a player: one message for each move, and one conversation for each seat. */
import { once } from 'es-toolkit';
import type { PublicNetwork } from '#kit';
import { type Key, keyProblem } from '../../../models/key.ts';
import type { Player } from '../player.ts';

export interface A2aSettings {
  /** The agent's address, normalised by `baseUrlOf`. */
  url: string;
  key: Key;
  hostEnv: NodeJS.ProcessEnv;
  /** Replaces how hosts other than that of `url` are resolved and dialled, as in tests. */
  network?: Partial<PublicNetwork>;
}

export function a2aPlayer(settings: A2aSettings): Player {
  // Import the A2A SDK on first use, because most runners never need it.
  const load = once(async () => new (await import('./remote-agent.ts')).RemoteAgent(settings));
  return {
    prepare: async () => void (await load()),
    ask: async (question) => (await load()).ask(question),
    // Check only the key, not whether the agent is up. If it is down, the match records that fault and retries.
    diagnose: async () => keyProblem(settings.key),
  };
}
