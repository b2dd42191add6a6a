/** Which game comes next. */
import { type Entrant, entrantAt, type Fixture, type Pairing, type TournamentState } from '#contracts';

export function pairingOf({ pairings }: TournamentState, { pairing }: Fixture): Pairing {
  const found = pairings[pairing];
  if (!found) throw new RangeError(`The tournament has no pairing ${pairing}`);
  return found;
}

/** X, then O. */
export function sidesOf(state: TournamentState, fixture: Fixture): [Entrant, Entrant] {
  const { a, b } = pairingOf(state, fixture);
  return fixture.game % 2 === 0
    ? [entrantAt(state, a), entrantAt(state, b)]
    : [entrantAt(state, b), entrantAt(state, a)];
}

export function roundOf({ game }: Fixture): number {
  return Math.floor(game / 2);
}

/** The games that could be begun if every agent were ready: the replays, and each pairing's next. */
export function openFixtures({ pairings, pairs, to_replay }: TournamentState): Fixture[] {
  const next = pairings.map(({ begun }, pairing) => ({ pairing, game: begun, replays: 0 }));
  return [...to_replay, ...next.filter(({ game }) => game < 2 * pairs)];
}

/**
 * Opening by opening, and each opening from both sides in a row, so that a tournament cut short is still
 * balanced. A pairing that had to wait is behind, and so catches up first.
 */
export function nextFixture(
  state: TournamentState,
  offered: ReadonlySet<string>,
  time: string,
): Fixture | undefined {
  const isReady = ({ id, trouble }: Entrant): boolean => {
    if (!offered.has(id)) return false;
    if (!trouble?.retry_at) return true;
    // After its wait it gets one match, and more only once that has gone well.
    return (
      trouble.retry_at <= time &&
      !state.running.some((fixture) => sidesOf(state, fixture).some((side) => side.id === id))
    );
  };
  // An agent in trouble is tried on a new game, or else on the one that failed longest ago: the game may be the trouble.
  const doubtOf = (fixture: Fixture): number =>
    sidesOf(state, fixture).some(({ trouble }) => trouble?.retry_at)
      ? state.to_replay.indexOf(fixture) + 1
      : 0;
  return openFixtures(state)
    .filter((fixture) => sidesOf(state, fixture).every(isReady))
    .sort(
      (a, b) =>
        doubtOf(a) - doubtOf(b) || roundOf(a) - roundOf(b) || a.pairing - b.pairing || a.game - b.game,
    )[0];
}
