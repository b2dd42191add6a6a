/**
 * Alpha-beta with a null window: each search answers only "is the score above this threshold?". Scores are for the
 * player to move: 0 is a draw, and a win is worth 1 more than the discs that the winner has left.
 */
import { BOARD, columnCells, hasSeveral, keyOf, playable, threatsOf } from './bitboard';
import { addCandidate, candidateMove, candidateThreats, openLineBonusOf, priorityOf } from './candidates';
import { followUpBound } from './follow-up';
import { emptyTable, lookUp, lowerBound, remember, upperBound } from './table';

/** Calls JavaScript, which may stop the search by throwing. The table stays valid: it holds only finished results. */
declare function pulse(): void;

export const NODES_PER_PULSE: i32 = 4096;
const CELLS = 42;
const UNDECIDED = -99;
/** The columns from the centre outwards, four bits each, lowest first. */
const COLUMN_ORDER = 0x6051423;
/** Deeper than this, looking every child up before searching any costs more time than it saves. */
const LOOK_AHEAD_UNTIL_PLY = 26;

let nodes: u64 = 0;

/** Forgets every earlier search. */
export function reset(): void {
  nodes = 0;
  emptyTable();
}

/** The score of winning with the move that is made at this ply. */
export function winAt(ply: i32): i32 {
  return (CELLS + 1 - ply) >> 1;
}

/**
 * Returns a bound on the score: a lower bound if it is above the threshold, and otherwise an upper bound. The mover
 * must have no immediate win. The threats are passed in, since the parent node already computed them.
 */
export function search(
  mover: u64,
  opponent: u64,
  moversThreats: u64,
  opponentsThreats: u64,
  ply: i32,
  threshold: i32,
): i32 {
  if ((++nodes & (NODES_PER_PULSE - 1)) === 0) pulse();
  const filled = mover | opponent;
  const moves = safeMoves(playable(filled), opponentsThreats);
  if (!moves) return -winAt(ply + 1);
  if (ply >= CELLS - 2) return 0;

  let lower = -winAt(ply + 3);
  let upper = winAt(ply + 2);
  if (lower > threshold) return lower;
  if (upper <= threshold) return upper;
  if (!hasSeveral(moves)) {
    const threats = threatsOf(mover | moves) & BOARD & ~(filled | moves);
    return -search(opponent, mover | moves, opponentsThreats & ~moves, threats, ply + 1, -threshold - 1);
  }

  const key = keyOf(mover, filled);
  const entry = lookUp(key);
  if (entry) {
    lower = lowerBound(entry);
    upper = upperBound(entry);
    if (lower > threshold) return lower;
    if (upper <= threshold) return upper;
  }
  if (threshold >= -1) {
    const bound = followUpBound(mover, opponent, opponentsThreats, ply);
    if (bound <= threshold) return bound;
  }

  const before = nodes;
  const score = searchMoves(mover, opponent, moversThreats, opponentsThreats, moves, ply, threshold);
  remember(key, score > threshold ? score : lower, score > threshold ? upper : score, nodes - before);
  return score;
}

/** The playable cells after which the opponent has no win in one. */
function safeMoves(next: u64, opponentsThreats: u64): u64 {
  const forced = next & opponentsThreats;
  if (hasSeveral(forced)) return 0;
  return (forced ? forced : next) & ~(opponentsThreats >> 1);
}

function searchMoves(
  mover: u64,
  opponent: u64,
  moversThreats: u64,
  opponentsThreats: u64,
  moves: u64,
  ply: i32,
  threshold: i32,
): i32 {
  const filled = mover | opponent;
  let known = 0;
  for (let index = 0; index < 7; index++) {
    const move = moves & columnCells((COLUMN_ORDER >> (4 * index)) & 7);
    if (!move) continue;
    const empty = BOARD & ~(filled | move);
    const next = playable(filled | move);
    const threats = threatsOf(mover | move) & empty;
    if (!safeMoves(next, threats)) return winAt(ply + 2);
    if (threshold <= 0) {
      const bound = -followUpBound(opponent, mover | move, threats, ply + 1);
      if (bound > threshold) return bound;
    }
    const priority = priorityOf(move, threats, next, moversThreats, opponentsThreats, ply);
    addCandidate(ply, known++, move, threats, priority + openLineBonusOf(mover | move, opponent, empty, ply));
  }

  if (ply < LOOK_AHEAD_UNTIL_PLY) {
    const bound = bestKnownChild(opponent, filled, known, ply);
    if (bound > threshold) return bound;
  }

  let best = UNDECIDED;
  for (let index = 0; index < known && best <= threshold; index++) {
    const move = candidateMove(ply, index);
    best = max(
      best,
      -search(
        opponent,
        mover | move,
        opponentsThreats,
        candidateThreats(ply, index),
        ply + 1,
        -threshold - 1,
      ),
    );
  }
  return best;
}

/** The best lower bound that the transposition table already has for any candidate move. */
function bestKnownChild(opponent: u64, filled: u64, known: i32, ply: i32): i32 {
  let best = UNDECIDED;
  for (let index = 0; index < known; index++) {
    const entry = lookUp(keyOf(opponent, filled | candidateMove(ply, index)));
    best = max(best, select(-upperBound(entry), UNDECIDED, entry !== 0));
  }
  return best;
}
