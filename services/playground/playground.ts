import type { Bus } from '#kit';
import type { Chat } from './chat.ts';
import type { Limits } from './config.ts';
import type { LocalSockets } from './local-sockets.ts';
import type { Members } from './presence/members.ts';
import type { Rates } from './rate.ts';
import type { Whispers } from './whispers.ts';
import type { World } from './world/world.ts';

/** The parts of one replica. */
export interface Playground {
  /** This replica's id, which is new at every start. */
  replica: string;
  bus: Bus;
  limits: Limits;
  world: World;
  chat: Chat;
  localSockets: LocalSockets;
  members: Members;
  whispers: Whispers;
  rates: Rates;
  /** Waits until the replica has loaded the rooms and members. Throws if NATS is unreachable. */
  ready(): Promise<void>;
}
