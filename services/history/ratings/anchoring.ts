/**
 * Ratings relative to an anchor. One fit of all players, shifted, would not keep published ratings still: a newcomer
 * changes the mean towards which the prior pulls, and the first-move term. So the players are split into the sets that
 * are linked only through the anchor, and each set is fitted with the anchor alone.
 */
import {
  type Encounter,
  fitPlayers,
  type Group,
  intervalOf,
  linkedPlayers,
  ranked,
  sortedEncounters,
} from './bradley-terry.ts';

/** Rates the anchor's group. Each interval is for the player's difference from the anchor. */
export function rateAgainst(anchor: string, pinned: number, encounters: readonly Encounter[]): Group {
  const sorted = sortedEncounters(encounters);
  // The anchor's games become games of the opponent against itself, which keeps the opponent but links nobody.
  const sets = linkedPlayers(
    sorted.map(({ x, o }) => ({ x: x === anchor ? o : x, o: o === anchor ? x : o })),
  );
  const fits = sets.flatMap((players) => {
    const games = sorted.filter(({ x, o }) => players.has(x) || players.has(o));
    const hasMetAnchor = games.some(({ x, o }) => x === anchor || o === anchor);
    return hasMetAnchor ? { players, fitted: fitPlayers([anchor, ...players], games) } : [];
  });
  const fitOf = new Map(
    fits.flatMap(({ players, fitted }) => [...players].map((each) => [each, fitted] as const)),
  );
  const varianceOf = (player: string): number => fitOf.get(player)?.varianceBetween(player, anchor) ?? 0;

  const others = [...fitOf].map(([player, { eloOf, firstMoveElo }]) => {
    const rating = pinned + eloOf(player) - eloOf(anchor);
    return { player, rating, ...intervalOf(rating, varianceOf(player)), firstMoveElo };
  });
  const largest = fits.toSorted((a, b) => b.players.size - a.players.size)[0];
  const firstMoveElo = largest?.fitted.firstMoveElo ?? 0;
  return ranked(
    [{ player: anchor, rating: pinned, low: pinned, high: pinned, firstMoveElo }, ...others],
    (a, b) => {
      const fitted = fitOf.get(a);
      // Separate fits share no game, so their errors are independent.
      return fitted && fitted === fitOf.get(b) ? fitted.varianceBetween(a, b) : varianceOf(a) + varianceOf(b);
    },
  );
}
