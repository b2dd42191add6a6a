import { createHash } from 'node:crypto';
import type { AgentOffer } from '#contracts';
import type { Pricing } from '../models/prices.ts';
import type { Player } from './players/player.ts';

export type Identity = Pick<AgentOffer, 'config_id' | 'configuration'>;

/** How many calls may run at once across all runners, counted either for one agent or for one model server. */
export interface CallLimit {
  scope: 'agent' | 'server';
  name: string;
  calls: number;
}

export interface Agent extends Omit<AgentOffer, keyof Identity | 'problem' | 'concurrency'> {
  player: Player;
  /** The template of the prompt for a move. Null for a built-in bot, which needs no prompt. */
  template: string | null;
  limit: CallLimit | null;
  /** Works out the cost of each call. Absent if the player reports that cost itself. */
  pricing?: Pricing;
  /** The agent's current configuration. Computed on each call, because a command bot's files can change at any time. */
  identify(): Promise<Identity>;
  /** Replaces the runner's secrets in a text with `[secret]`. */
  redact(text: string): string;
}

/** Hashes the settings that decide how an agent plays. Ratings are stored by this hash, so never change its inputs. */
export function configIdOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 12);
}
