import { createHash } from 'node:crypto';
import type { AgentOffer } from '#contracts';
import type { Player } from '../players/player.ts';

export interface Agent extends Omit<AgentOffer, 'config_id' | 'problem'> {
  player: Player;
  /** Its `config_id` as of now. A bot's files can change at any time. */
  identify(): Promise<string>;
  /** Takes this runner's keys out of what the agent wrote. */
  redact(text: string): string;
}

/** Hashes all that decides how an agent plays. Ratings hang on it, so what goes in must stay as it is. */
export function configIdOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 12);
}
