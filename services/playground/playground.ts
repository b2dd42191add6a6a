import type { Bus } from '#kit';
import type { Audience } from './audience.ts';
import type { Chat } from './chat.ts';
import type { Limits } from './config.ts';
import type { Members } from './presence/members.ts';
import type { Rates } from './rate.ts';
import type { Whispers } from './whispers.ts';
import type { World } from './world/world.ts';

/** The parts of one replica. */
export interface Playground {
  /** New at every start. */
  replica: string;
  bus: Bus;
  limits: Limits;
  world: World;
  chat: Chat;
  audience: Audience;
  members: Members;
  whispers: Whispers;
  rates: Rates;
  /** Waits briefly for a replica that has just started. Throws while NATS is away. */
  ready(): Promise<void>;
}
