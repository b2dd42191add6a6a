/**
 * Proves, with no search, that the player to move cannot win, after Victor Allis's rules "claimeven" and
 * "baseinverse". The opponent, the follower, answers each move directly on top of it, and so is sure of
 * every other row. Where a column's next cell lies in the follower's rows, such cells come in pairs, and
 * the follower answers one with the other. If what is left to the mover holds no four, the mover cannot win.
 */
import {
  BOARD,
  columnCells,
  count,
  EVEN_ROWS,
  foursAlong,
  fromLowestUp,
  hasVerticalOrDiagonalFour,
  ODD_ROWS,
  playable,
  RIGHT,
} from './bitboard';

const NO_BOUND = 99;
const AT_BEST_A_DRAW = 0;
const A_LOSS = -1;

/** An upper bound on the mover's score. */
export function followUpBound(mover: u64, follower: u64, followersThreats: u64, ply: i32): i32 {
  const empty = BOARD & ~(mover | follower);
  const next = playable(mover | follower);
  let rows = EVEN_ROWS;
  if (ply & 1) {
    // An odd number of cells is left. The first player can follow only up to an odd threat, which ends the game.
    const oddThreats = followersThreats & ODD_ROWS & empty & ~next;
    if (!oddThreats) return NO_BOUND;
    rows ^= columnCells(i32(ctz(oddThreats) / RIGHT));
  }
  const claimed = rows & empty & ~next;
  const paired = rows & next;
  if (count(paired) !== 2) return boundGiven(mover, follower, followersThreats, claimed);

  // With one pair, the follower gets one of its cells, so try both. (With more, the mover is given them all.)
  const one = paired & (paired - 1);
  const bound = boundGiven(mover, follower, followersThreats, claimed | one);
  return bound === NO_BOUND
    ? bound
    : max(bound, boundGiven(mover, follower, followersThreats, claimed | (paired ^ one)));
}

/** The bound if the follower gets exactly the claimed cells, and the mover all others. */
function boundGiven(mover: u64, follower: u64, followersThreats: u64, claimed: u64): i32 {
  const neverReached = fromLowestUp(followersThreats & claimed);
  const followers = follower | claimed;
  const movers = mover | (BOARD & ~followers & ~neverReached);
  if (hasVerticalOrDiagonalFour(movers)) return NO_BOUND;
  // The mover's horizontal four does not count if the follower completes one in a lower row first.
  const followersHorizontal = foursAlong(followers, RIGHT);
  if (foursAlong(movers, RIGHT) & ~fromLowestUp(followersHorizontal)) return NO_BOUND;
  return neverReached || followersHorizontal || hasVerticalOrDiagonalFour(followers)
    ? A_LOSS
    : AT_BEST_A_DRAW;
}
