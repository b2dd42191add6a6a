/** Chooses a tournament's next game. */
import { sortBy } from 'es-toolkit';
import { type Entrant, entrantAt, type Fixture, type Pairing, type TournamentState } from '#contracts';
import { mayBeCalled } from '../studies/backoff.ts';
import { firstHeldBackOpening } from './comparison.ts';

export function pairingOf({ pairings }: TournamentState, { pairing }: Fixture): Pairing {
  const found = pairings[pairing];
  if (!found) throw new RangeError(`The tournament has no pairing ${pairing}`);
  return found;
}

/** The entrants who play X and O in this game, in that order. */
export function sidesOf(state: TournamentState, fixture: Fixture): [Entrant, Entrant] {
  const { a, b } = pairingOf(state, fixture);
  return fixture.game % 2 === 0
    ? [entrantAt(state, a), entrantAt(state, b)]
    : [entrantAt(state, b), entrantAt(state, a)];
}

export function roundOf({ game }: Fixture): number {
  return Math.floor(game / 2);
}

/** The games that could start if every agent were ready: the retries, and the next game of each pairing. */
export function openFixtures({ pairings, pairs, to_replay }: TournamentState): Fixture[] {
  const next = pairings.map(({ begun }, pairing) => ({ pairing, game: begun, replays: 0 }));
  return [...to_replay, ...next.filter(({ game }) => game < 2 * pairs)];
}

/**
 * The next game to start. Each opening is played from both sides before the next opening, so that a tournament that
 * stops early is still balanced. A pairing that has fallen behind catches up first.
 */
export function nextFixture(
  state: TournamentState,
  offered: ReadonlySet<string>,
  time: string,
): Fixture | undefined {
  const isReady = (entrant: Entrant): boolean => {
    const isPlaying = (): boolean =>
      state.running.some((fixture) => sidesOf(state, fixture).some((side) => side.id === entrant.id));
    return offered.has(entrant.id) && mayBeCalled(entrant, isPlaying, time);
  };
  // For a failing agent, prefer a new game, then the oldest retry, because the game itself may cause the failure.
  const isFailing = (fixture: Fixture): boolean =>
    sidesOf(state, fixture).some(({ trouble }) => trouble?.retry_at);
  const retryRankOf = (fixture: Fixture): number =>
    isFailing(fixture) ? state.to_replay.indexOf(fixture) + 1 : 0;
  const heldBack = firstHeldBackOpening(state);
  const ready = openFixtures(state).filter(
    (fixture) =>
      sidesOf(state, fixture).every(isReady) && (roundOf(fixture) < heldBack || isFailing(fixture)),
  );
  return sortBy(ready, [retryRankOf, roundOf, 'pairing', 'game'])[0];
}
