import { randomUUID } from 'node:crypto';
import {
  type App,
  announceAddress,
  type Bus,
  BusDownError,
  childController,
  listenAsBackend,
  pause,
  type Service,
} from '#kit';
import { Announcer } from './announcer.ts';
import { Chat } from './chat.ts';
import { LIMITS, type Limits, type PlaygroundConfig, playgroundConfigSchema } from './config.ts';
import { LocalSockets } from './local-sockets.ts';
import type { Playground } from './playground.ts';
import { answerLivenessChecks } from './presence/liveness.ts';
import { Members } from './presence/members.ts';
import { keepSweeping } from './presence/sweep.ts';
import { Rates } from './rate.ts';
import { buildServer } from './routes/server.ts';
import { serveSockets } from './sockets/upgrades.ts';
import { watchSockets } from './telemetry.ts';
import { Whispers } from './whispers.ts';
import { BUILT_IN_WORLD } from './world/built-in.ts';
import type { World } from './world/world.ts';
import { readWorld } from './world/world-file.ts';

const LOAD_WITHIN_MS = 10_000;
const LOAD_POLL_MS = 10;

export function playgroundWithin(limits: Limits): Service<PlaygroundConfig> {
  return {
    name: 'playground',
    configSchema: playgroundConfigSchema,
    async assemble({ config, bus, signal, run }): Promise<App> {
      const world = config.AGORA_WORLD ? readWorld(config.AGORA_WORLD) : BUILT_IN_WORLD;
      const parts = assembleParts(bus, world, limits);
      const announcer = new Announcer(parts);
      const server = buildServer(parts);
      const address = await listenAsBackend(server, config.AGORA_BACKEND_HOST);
      // Keep reading the log during shutdown, until every bot's departure has been published.
      const serving = childController();
      const sockets = serveSockets(server.server, parts, signal).then(() => server.close());
      run(sockets.finally(() => serving.abort()));
      run(parts.chat.follower.run(serving.signal));
      run(parts.members.run(serving.signal));
      run(parts.whispers.run(serving.signal));
      run(answerLivenessChecks(parts, serving.signal));
      run(keepSweeping(parts, signal));
      run(announcer.run(signal));
      run(announceAddress(bus, 'playground', address, signal));
      watchSockets(bus.metrics, parts.localSockets);
      return {
        async check(): Promise<string | null> {
          await announcer.restorePosition();
          const isLoaded = parts.chat.follower.isLoaded && parts.members.isLoaded;
          return isLoaded ? null : 'It is reading the rooms from NATS.';
        },
      };
    },
  };
}

export const playground = playgroundWithin(LIMITS);

function assembleParts(bus: Bus, world: World, limits: Limits): Playground {
  const [chat, members, localSockets] = [new Chat(bus, world), new Members(bus), new LocalSockets()];
  chat.onEvent((event, message) => localSockets.broadcast(event, message));
  const ready = async (): Promise<void> => {
    const deadline = Date.now() + LOAD_WITHIN_MS;
    while (!(bus.connected && chat.follower.isLoaded && members.isLoaded)) {
      if (!bus.connected || Date.now() > deadline) throw new BusDownError();
      await pause(LOAD_POLL_MS);
    }
  };
  const shared = { replica: randomUUID(), bus, chat, members, localSockets };
  return { ...shared, limits, world, ready, whispers: new Whispers(shared), rates: new Rates() };
}
