/** A remote A2A agent as a player: one message for each move, and one conversation for each seat. */
import type { PublicNetwork } from '#kit';
import { type Key, keyProblem } from '../../../models/key.ts';
import type { Player } from '../player.ts';
import type { RemoteAgent } from './remote-agent.ts';

export interface A2aSettings {
  /** The agent's address, normalised by `baseUrlOf`. */
  url: string;
  key: Key;
  hostEnv: NodeJS.ProcessEnv;
  /** How hosts other than that of `url` are resolved and dialled. */
  network?: Partial<PublicNetwork>;
}

export function a2aPlayer(settings: A2aSettings): Player {
  let remote: Promise<RemoteAgent> | undefined;
  // Import the A2A SDK on first use, because most runners never need it.
  const load = (): Promise<RemoteAgent> => {
    remote ??= import('./remote-agent.ts').then(({ RemoteAgent }) => new RemoteAgent(settings));
    return remote;
  };
  return {
    prepare: async () => void (await load()),
    ask: async (question) => (await load()).ask(question),
    // Check only the key. If the remote agent is down, the match records that fault and retries with backoff.
    diagnose: async () => keyProblem(settings.key),
  };
}
