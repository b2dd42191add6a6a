import {
  MATCH_LOG,
  type MatchEvent,
  type MatchSummary,
  READ_EVENTS,
  READ_STORED_MATCH,
  unknownMatch,
} from '#contracts';
import { ask, type Bus, EventLog } from '#kit';
import { valueOrThrow } from '../http/problems.ts';
import { readPages } from './read-pages.ts';
import { isVoided } from './void-marks.ts';

/**
 * Reads a match from the NATS log and from history. The log may have expired the first events, and history may not have
 * the last ones yet, but together they have all events. The readers throw a 404 for an unknown match.
 */
export class MatchReader {
  readonly log: EventLog<MatchEvent>;
  readonly #bus: Bus;
  readonly #hasHistory: boolean;

  constructor(bus: Bus, hasHistory: boolean) {
    this.log = new EventLog(bus, MATCH_LOG);
    this.#bus = bus;
    this.#hasHistory = hasHistory;
  }

  async latest(id: string): Promise<MatchEvent> {
    const event = (await this.log.last(id))?.event ?? (await this.#archived(id)).at(-1);
    return event ?? valueOrThrow(unknownMatch(id));
  }

  /**
   * A match's events so far, from the log if it has them all, so that watching needs no Postgres. `seq` is the last one
   * read.
   */
  async live(id: string): Promise<{ events: MatchEvent[]; seq: number }> {
    const { events, seq } = await this.#logged(id);
    const isWhole = events.length > 0 && gapless(events).length === events.length;
    return { events: isWhole ? events : merged(id, await this.#archived(id), events), seq };
  }

  /** Reads the events from history, and adds any from the log that history has not stored yet. */
  async stored(id: string): Promise<MatchEvent[]> {
    const stored = gapless(await readPages(this.#bus, READ_EVENTS, id));
    return stored.at(-1)?.type === 'agora.match.ended'
      ? stored
      : merged(id, stored, (await this.#logged(id)).events);
  }

  /** Adds whether the match is void. If its events lack `own_table_only`, history's rating flags are used instead. */
  async withMarks<Match extends MatchSummary>(match: Match): Promise<Match> {
    const marks = await Promise.all([match.id, match.tournament_id].map((id) => isVoided(this.#bus, id)));
    const marked = { ...match, voided: marks.includes(true) };
    if (match.own_table_only !== undefined || !match.rated || !this.#hasHistory) return marked;
    const stored = await ask(this.#bus, READ_STORED_MATCH, { match_id: match.id });
    if (!stored.ok || !stored.value) return marked;
    return { ...marked, rated: stored.value.rated, own_table_only: stored.value.own_table_only };
  }

  async #archived(id: string): Promise<MatchEvent[]> {
    return this.#hasHistory ? readPages(this.#bus, READ_EVENTS, id) : [];
  }

  async #logged(id: string): Promise<{ events: MatchEvent[]; seq: number }> {
    const read = { events: [] as MatchEvent[], seq: 0 };
    for await (const { event, seq } of this.log.read(id)) {
      read.events.push(event);
      read.seq = seq;
    }
    return read;
  }
}

/** Returns the events in order from index 0, stopping at the first missing index. */
function gapless(events: readonly MatchEvent[]): MatchEvent[] {
  const byIndex = new Map(events.map((event) => [event.data.index, event]));
  const run: MatchEvent[] = [];
  for (let event = byIndex.get(0); event; event = byIndex.get(run.length)) run.push(event);
  return run;
}

function merged(id: string, ...sources: MatchEvent[][]): MatchEvent[] {
  const events = gapless(sources.flat());
  return events.length > 0 ? events : valueOrThrow(unknownMatch(id));
}
