import { type Metrics, metric } from '#kit';
import type { Audience } from './audience.ts';

const SOCKETS = metric('room_sockets', 'Open WebSockets.', 'kind');

export function watchSockets(metrics: Metrics, audience: Audience): void {
  metrics.gauge(SOCKETS, () => [
    [['bot'], audience.guestCount],
    [['spectator'], audience.spectators.size],
  ]);
}
