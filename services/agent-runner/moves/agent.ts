import { createHash } from 'node:crypto';
import type { AgentOffer } from '#contracts';
import type { Pricing } from '../models/prices.ts';
import type { Player } from './players/player.ts';

export type Identity = Pick<AgentOffer, 'config_id' | 'configuration'>;

/** How many calls may run at once, across all runners, and among whom they are counted. */
export interface CallLimit {
  scope: 'agent' | 'server';
  name: string;
  calls: number;
}

export interface Agent extends Omit<AgentOffer, keyof Identity | 'problem' | 'concurrency'> {
  player: Player;
  /** Null for a built-in bot, which needs no prompt. */
  template: string | null;
  limit: CallLimit | null;
  /** Absent when its player prices its own calls. */
  pricing?: Pricing;
  /** What it is as of now. A bot's files can change at any time. */
  identify(): Promise<Identity>;
  /** Takes this runner's keys out of what the agent wrote. */
  redact(text: string): string;
}

/** Hashes all that decides how an agent plays. Ratings hang on it, so what goes in must stay as it is. */
export function configIdOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 12);
}
