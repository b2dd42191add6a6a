import { mongodb } from './mongodb.ts';
import { nats } from './nats.ts';
import { postgres } from './postgres.ts';
import type { Server } from './server.ts';

export const SERVERS: readonly Server[] = [nats, postgres, mongodb];
