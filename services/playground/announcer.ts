/**
 * Announces matches in the game room. The replicas share one consumer of MATCHES, and each counts the announcements
 * that it reads from ROOMS, so the rate limit holds across replicas.
 */
import { LRUCache } from 'lru-cache';
import { MATCH_LOG, type MatchEvent, type Outcome, type RoomEvent } from '#contracts';
import { LogConsumer } from '#kit';
import type { Playground } from './playground.ts';
import { roomEnvelope } from './room-events.ts';

const MINUTE_MS = 60_000;
/** A match event older than this is not announced. Shorter than the window in which NATS drops a duplicate announcement. */
const STALE_AFTER_MS = 5 * MINUTE_MS;
export const MAX_LINES_A_MINUTE = 20;
/** Above this many announcements a minute, tournament games are no longer announced, which leaves room for other matches. */
const MAX_TOURNAMENT_LINES_A_MINUTE = 6;
const MAX_FOLLOWED_MATCHES = 1000;
const TOO_MANY = 'More matches are being played than can be called here. The dashboard has them all.';

const FORFEITS: Partial<Record<Outcome['reason'], string>> = {
  timeout: 'ran out of time',
  invalid_reply: 'gave no valid move',
  column_full: 'kept playing a full column',
  agent_error: 'failed',
};

/** The announcement for an event, or null for none. A forfeit's `detail` is left out, since it may quote an agent. */
function announcementOf(event: MatchEvent): string | null {
  const { agent_a, agent_b, moves, tournament_id } = event.data;
  if (event.type === 'agora.match.started') {
    return tournament_id ? null : `A match begins: ${agent_a} (X) against ${agent_b} (O).`;
  }
  if (event.type !== 'agora.match.ended') return null;
  const { reason, winner_player } = event.data;
  if (reason === 'cancelled') return tournament_id ? null : `${agent_a} against ${agent_b} was cancelled.`;
  const lead = tournament_id ? 'Tournament: ' : '';
  if (!winner_player) return `${lead}${agent_a} and ${agent_b} draw after ${moves.length} moves.`;
  const [winner, loser] = winner_player === 'X' ? [agent_a, agent_b] : [agent_b, agent_a];
  const forfeit = FORFEITS[reason];
  return forfeit
    ? `${lead}${winner} wins against ${loser}, who ${forfeit}.`
    : `${lead}${winner} wins against ${loser} in ${moves.length} moves.`;
}

export class Announcer {
  readonly #playground: Playground;
  readonly #consumer: LogConsumer<MatchEvent>;
  /** Matches whose start was announced. Their results are announced even above the rate limit. */
  readonly #followed = new LRUCache<string, true>({ max: MAX_FOLLOWED_MATCHES });
  #timesMs: number[] = [];
  #isDeclared = false;

  constructor(playground: Playground) {
    this.#playground = playground;
    this.#consumer = new LogConsumer(playground.bus, MATCH_LOG, 'playground', 'end');
    playground.chat.onEvent((event) => this.#count(event));
  }

  /** Creates the announcer's NATS consumer if it is missing. Every match that starts afterwards reaches the announcer. */
  async restorePosition(): Promise<void> {
    if (!this.#isDeclared) await this.#consumer.declare();
    this.#isDeclared = true;
  }

  run(signal: AbortSignal): Promise<void> {
    return this.#consumer.run(signal, async (batch) => {
      await this.#playground.ready();
      for (const { event } of batch) await this.#announce(event);
      for (const delivery of batch) delivery.ack();
    });
  }

  async #announce(event: MatchEvent): Promise<void> {
    const { chat, world } = this.#playground;
    const [news, nowMs] = [announcementOf(event), Date.now()];
    if (!news || !world.gameRoom || Date.parse(event.time) < nowMs - STALE_AFTER_MS) return;
    const { match_id, tournament_id } = event.data;
    const isEnd = event.type === 'agora.match.ended';
    const lines = this.#timesMs.filter((ms) => ms > nowMs - MINUTE_MS).length;
    const fits =
      lines < (tournament_id ? MAX_TOURNAMENT_LINES_A_MINUTE : MAX_LINES_A_MINUTE) ||
      (isEnd && this.#followed.has(match_id));
    const id = fits ? `${match_id}:${isEnd ? 'ended' : 'started'}` : `busy:${Math.floor(nowMs / MINUTE_MS)}`;
    const data = fits ? { content: news, match_id } : { content: TOO_MANY, match_id: null };
    const line: RoomEvent = { ...roomEnvelope(world.gameRoom.id, id), type: 'agora.room.announced', data };
    await chat.publishOnce(chat.unpublished([line]));
  }

  #count(event: RoomEvent): void {
    if (event.type !== 'agora.room.announced' || !event.data.match_id) return;
    this.#timesMs = [...this.#timesMs, Date.parse(event.time)].slice(-MAX_LINES_A_MINUTE);
    if (event.id.endsWith(':started')) this.#followed.set(event.data.match_id, true);
    else this.#followed.delete(event.data.match_id);
  }
}
