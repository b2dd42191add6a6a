/**
 * The tab's single connection to `/api/events`, shared by all components that follow a match, tournament or
 * mission.
 *
 * The gateway can resume a stream only while its topics stay the same, and the topics change with every page. So
 * each new connection receives its matches from their first event, and skips the events that a follower already
 * has. The same code therefore handles a new page, a hidden tab and a restarted gateway.
 */
import { z } from 'zod';
import {
  exponentialBackoffMs,
  hasStatus,
  matchSummarySchema,
  parseStreamEvent,
  type StreamEvent,
  type TournamentView,
  tournamentViewSchema,
} from '#contracts';
import type { StreamHandlers } from './event-stream.ts';

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 5000;

const changeSchema = matchSummarySchema.pick({ tournament_id: true });
const missionChangeSchema = z.object({ missionId: z.string(), type: z.string() });

export type ConnectionStatus = 'connecting' | 'live' | 'reconnecting';

export interface ConnectionOptions {
  read: (url: string, handlers: StreamHandlers) => Promise<void>;
  /** Called when a match starts or ends, and after a change of topics, during which such an event may have been missed. */
  onMatchesChanged: () => void;
  /** Called when a tournament's match starts or ends, which can happen hundreds of times a second. */
  onTournamentMatch: () => void;
  /** Called when events may have been missed, so that all data must be fetched again. */
  onGap: () => void;
}

interface Follower {
  matchId: string;
  listener: (event: StreamEvent) => void;
  delivered: number;
}

interface TournamentFollower {
  id: string;
  listener: (view: TournamentView) => void;
}

interface MissionFollower {
  /** The mission to follow, or null for all missions. */
  id: string | null;
  listener: (eventType: string | null) => void;
}

export class Connection {
  readonly #options: ConnectionOptions;
  readonly #followers = new Set<Follower>();
  readonly #tournamentFollowers = new Set<TournamentFollower>();
  readonly #missionFollowers = new Set<MissionFollower>();
  readonly #watchers = new Set<() => void>();
  #status: ConnectionStatus = 'connecting';
  #awake = false;
  #missedEvents = false;
  #failures = 0;
  #current: AbortController | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(options: ConnectionOptions) {
    this.#options = options;
  }

  readonly status = (): ConnectionStatus => this.#status;

  readonly watchStatus = (watcher: () => void): (() => void) => {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  };

  /** Calls the listener with every event of an existing match, once and in order. Returns a function that unsubscribes. */
  follow(matchId: string, listener: Follower['listener']): () => void {
    return this.#join(this.#followers, { matchId, listener, delivered: 0 });
  }

  /** Gives the listener a tournament's whole view on each connection, and after changes. Quick changes arrive as one. */
  followTournament(id: string, listener: TournamentFollower['listener']): () => void {
    return this.#join(this.#tournamentFollowers, { id, listener });
  }

  /**
   * Calls the listener with the type of each mission event, and with null after each connect, as events may have been
   * missed.
   */
  followMissions(id: string | null, listener: MissionFollower['listener']): () => void {
    return this.#join(this.#missionFollowers, { id, listener });
  }

  wake(): void {
    this.#awake = true;
    this.#connectIn(0);
  }

  sleep(): void {
    this.#awake = false;
    this.#missedEvents = true;
    this.#disconnect();
  }

  #join<Member>(members: Set<Member>, member: Member): () => void {
    members.add(member);
    this.#connectIn(0);
    return () => {
      members.delete(member);
      this.#connectIn(0);
    };
  }

  #disconnect(): void {
    this.#current?.abort();
    clearTimeout(this.#timer);
  }

  // Drops the connection, and opens a new one after the delay. Even 0 lets all that subscribe in one render share a request.
  #connectIn(delayMs: number): void {
    this.#disconnect();
    if (this.#awake) this.#timer = setTimeout(() => void this.#connect(), delayMs);
  }

  async #connect(): Promise<void> {
    this.#current = new AbortController();
    const { signal } = this.#current;
    const topics = new Set([
      'matches',
      ...[...this.#followers].map(({ matchId }) => `match:${matchId}`),
      ...[...this.#tournamentFollowers].map(({ id }) => `tournament:${id}`),
      ...[...this.#missionFollowers].map(({ id }) => (id ? `mission:${id}` : 'missions')),
    ]);
    const counts = new Map<string, number>();
    try {
      await this.#options.read(`/api/events?topics=${[...topics].join(',')}`, {
        signal,
        onOpen: () => this.#opened(),
        onEvent: (name, json) => this.#deliver(name, json, counts),
      });
    } catch (error) {
      // A followed record was deleted, or needs a sign-in. Refetching shows that to its page, which then unsubscribes.
      if (hasStatus(error, 404) || hasStatus(error, 401)) this.#options.onGap();
    }
    if (!signal.aborted) this.#dropped();
  }

  #opened(): void {
    if (this.#missedEvents) this.#options.onGap();
    else this.#options.onMatchesChanged();
    for (const { listener } of this.#missionFollowers) listener(null);
    this.#missedEvents = false;
    this.#failures = 0;
    this.#setStatus('live');
  }

  #dropped(): void {
    this.#failures += 1;
    const ceilingMs = exponentialBackoffMs(this.#failures, FIRST_RETRY_MS, MAX_RETRY_MS);
    this.#missedEvents = true;
    this.#setStatus('reconnecting');
    this.#connectIn(ceilingMs * (0.5 + Math.random() / 2));
  }

  #deliver(name: string, json: string, counts: Map<string, number>): void {
    if (name === 'match_changed') {
      if (changeSchema.parse(JSON.parse(json)).tournament_id) this.#options.onTournamentMatch();
      else this.#options.onMatchesChanged();
    }
    if (name === 'tournament_changed') {
      const view = tournamentViewSchema.parse(JSON.parse(json));
      for (const { id, listener } of this.#tournamentFollowers) if (id === view.id) listener(view);
    }
    if (name === 'mission_changed') {
      const { missionId, type } = missionChangeSchema.parse(JSON.parse(json));
      for (const { id, listener } of this.#missionFollowers) if (!id || id === missionId) listener(type);
    }
    const event = parseStreamEvent(name, json);
    if (!event) return;
    const count = (counts.get(event.data.game_id) ?? 0) + 1;
    counts.set(event.data.game_id, count);
    for (const follower of this.#followers) {
      if (follower.matchId !== event.data.game_id || follower.delivered >= count) continue;
      follower.delivered = count;
      follower.listener(event);
    }
  }

  #setStatus(status: ConnectionStatus): void {
    this.#status = status;
    for (const watcher of this.#watchers) watcher();
  }
}
