/**
 * Starts a tournament's matches in response to its events. A `scheduled` event is acknowledged once its match has
 * started. The latest event stays unacknowledged, so NATS redelivers it every few seconds, which serves as a timer.
 */

import { randomUUID } from 'node:crypto';
import { groupBy } from 'es-toolkit';
import {
  type Announcement,
  type Entrant,
  hasEnded,
  isOffered,
  isSameAgent,
  isSettled,
  type MatchEvent,
  type TournamentEvent,
  type TournamentState,
} from '#contracts';
import { type Delivery, errorOf, type Stored } from '#kit';
import type { Engine } from '../engine.ts';
import { beginMatch, type Contender } from '../matches/begin.ts';
import { cancelMatch } from '../matches/cancel.ts';
import { offeredAmong } from '../studies/offered.ts';
import { commit, commitIfExists } from './commit.ts';
import { gameSeedOf, openingAt } from './openings.ts';
import { roundOf, sidesOf } from './schedule.ts';

export async function followUpTournaments(engine: Engine, batch: Delivery<TournamentEvent>[]): Promise<void> {
  const announcements = await engine.roster.values();
  const byTournament = Object.entries(groupBy(batch, ({ event }) => event.subject));
  await Promise.all(byTournament.map(([id, events]) => followUpOne(engine, id, events, announcements)));
}

async function followUpOne(
  engine: Engine,
  id: string,
  deliveries: Delivery<TournamentEvent>[],
  announcements: Announcement[],
): Promise<void> {
  const last = await scheduleMatches(engine, id, announcements);
  const scheduled = new Set(deliveries.map(({ event }) => scheduledIn(event)));
  const postponed = last ? await beginDue(engine, last.event.data, scheduled, announcements) : [];
  for (const { seq, event, ack } of deliveries) {
    const isTimer = seq === last?.seq && !isSettled(event.data);
    if (!isTimer && !postponed.includes(scheduledIn(event))) ack();
  }
}

function scheduledIn(event: TournamentEvent): string | null {
  return event.type === 'agora.tournament.scheduled' ? event.data.match_id : null;
}

/** Starts the scheduled matches. Returns those that must wait for a runner to announce their agents' configurations. */
async function beginDue(
  engine: Engine,
  state: TournamentState,
  scheduled: ReadonlySet<string | null>,
  announcements: Announcement[],
): Promise<(string | null)[]> {
  if (hasEnded(state)) {
    // Start each match before cancelling it. Otherwise a slower engine could start it later, and nobody would cancel
    // it.
    await Promise.all(state.running.map((fixture) => begin(engine, state, fixture, announcements)));
    const detail =
      state.status === 'cancelled' ? 'Its tournament was cancelled.' : 'Its comparison has a verdict.';
    await Promise.all(state.running.map(({ match_id }) => cancelMatch(engine, match_id, detail)));
    return [];
  }
  const due = state.running.filter(({ match_id }) => scheduled.has(match_id));
  const ready = due.filter((fixture) =>
    sidesOf(state, fixture).every((side) => isOffered(side, announcements)),
  );
  await Promise.all(ready.map((fixture) => begin(engine, state, fixture, announcements)));
  return due.filter((fixture) => !ready.includes(fixture)).map(({ match_id }) => match_id);
}

async function scheduleMatches(
  engine: Engine,
  id: string,
  announcements: Announcement[],
): Promise<Stored<TournamentEvent> | null> {
  let last = await engine.tournaments.last(id);
  if (!last) return null;
  const offered = await offeredAmong(engine, last.event.data.entrants, announcements);
  for (;;) {
    const match_id = randomUUID();
    const committed = await commit(engine, id, { type: 'proceed', offered, match_id });
    if (!committed.ok) throw errorOf(committed.problem);
    last = committed.value;
    const { running, concurrency } = last.event.data;
    if (running.at(-1)?.match_id !== match_id || running.length >= concurrency) return last;
  }
}

function begin(
  engine: Engine,
  state: TournamentState,
  fixture: TournamentState['running'][number],
  announcements: Announcement[],
): Promise<void> {
  const offers = announcements.flatMap(({ agents }) => agents);
  const contenderOf = (entrant: Entrant): Contender => ({
    ...entrant,
    configuration: offers.find((offer) => isSameAgent(offer, entrant))?.configuration ?? {},
  });
  const [x, o] = sidesOf(state, fixture);
  const options = {
    match_id: fixture.match_id,
    tournament_id: state.tournament_id,
    own_table_only: state.own_table_only,
    opening: openingAt(state.seed, roundOf(fixture)),
    seed: gameSeedOf(state.seed, roundOf(fixture), x.id, o.id),
  };
  return beginMatch(engine, options, contenderOf(x), contenderOf(o));
}

/** Reports each ended match to its tournament and acknowledges the event. Serial, since commits would conflict. */
export async function reportEndedMatches(engine: Engine, batch: Delivery<MatchEvent>[]): Promise<void> {
  for (const { event, ack } of batch) {
    if (event.type !== 'agora.match.ended') continue;
    const match = event.data;
    if (match.tournament_id) await commitIfExists(engine, match.tournament_id, { type: 'report', match });
    ack();
  }
}
