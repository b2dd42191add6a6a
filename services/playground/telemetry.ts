import { type Metrics, metric } from '#kit';
import type { LocalSockets } from './local-sockets.ts';

const SOCKETS = metric('room_sockets', 'Open WebSockets.', 'kind');

export function watchSockets(metrics: Metrics, localSockets: LocalSockets): void {
  metrics.gauge(SOCKETS, () => [
    [['bot'], localSockets.botCount],
    [['spectator'], localSockets.spectators.size],
  ]);
}
