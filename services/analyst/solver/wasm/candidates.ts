/** The moves still to try at each ply, most promising first. */
import { begunLines, count, EVEN_ROWS, linesThrough, ODD_ROWS } from './bitboard';

// The weights that order moves for the search. Tuned by coordinate descent, for the fewest nodes on positions of ply 10.
const QUIET_THREAT = 24;
const THREAT_IN_OWN_ROW = 20;
const FORCING = 40;
const STACKED_THREATS = 40;
const SPOILS_OWN_THREAT = -40;
const LINE_THROUGH_CELL = 4;
const OWN_BEGUN_LINE = 8;
const OPPONENTS_BEGUN_LINE = -4;
/** Deeper than this, counting begun lines costs more time than it saves. */
const COUNT_LINES_UNTIL_PLY = 26;

const CANDIDATE_BYTES: usize = 32;
const PLY_BYTES: usize = 8 * CANDIDATE_BYTES;
const CANDIDATES = memory.data(42 * i32(PLY_BYTES), 64);
const LINES_THROUGH = memory.data(64);
for (let bit: usize = 0; bit < 49; bit++) store<u8>(LINES_THROUGH + bit, linesThrough(u64(1) << bit));

/**
 * How promising a move is: higher is searched first. `threats` (the mover's) and `next` (playable cells) are those
 * after it.
 */
export function priorityOf(
  move: u64,
  threats: u64,
  next: u64,
  oldThreats: u64,
  opponentsThreats: u64,
  ply: i32,
): i32 {
  // A threat directly above an opponent's threat is useless, because the game ends before it is playable.
  const useful = threats & ~(opponentsThreats << 1);
  const quiet = useful & ~next;
  return (
    QUIET_THREAT * count(quiet) +
    THREAT_IN_OWN_ROW * count(quiet & (ply & 1 ? EVEN_ROWS : ODD_ROWS)) +
    FORCING * count(threats & next) +
    STACKED_THREATS * count(useful & (useful >> 1)) +
    SPOILS_OWN_THREAT * count(oldThreats & (move << 1)) +
    LINE_THROUGH_CELL * i32(load<u8>(LINES_THROUGH + usize(ctz(move))))
  );
}

/** The priority that a move gains from each side's partly filled lines. The arguments are those after the move. */
export function openLineBonusOf(mover: u64, opponent: u64, empty: u64, ply: i32): i32 {
  if (ply >= COUNT_LINES_UNTIL_PLY) return 0;
  return OWN_BEGUN_LINE * begunLines(mover, empty) + OPPONENTS_BEGUN_LINE * begunLines(opponent, empty);
}

function addressOf(ply: i32, index: i32): usize {
  return CANDIDATES + usize(ply) * PLY_BYTES + usize(index) * CANDIDATE_BYTES;
}

/** Inserts a move into the ply's sorted list of `known` candidates, after those of equal priority. */
export function addCandidate(ply: i32, known: i32, move: u64, threats: u64, priority: i32): void {
  const first = addressOf(ply, 0);
  let at = addressOf(ply, known);
  for (; at > first && load<i32>(at - CANDIDATE_BYTES, 16) < priority; at -= CANDIDATE_BYTES) {
    store<u64>(at, load<u64>(at - CANDIDATE_BYTES));
    store<u64>(at, load<u64>(at - CANDIDATE_BYTES, 8), 8);
    store<i32>(at, load<i32>(at - CANDIDATE_BYTES, 16), 16);
  }
  store<u64>(at, move);
  store<u64>(at, threats, 8);
  store<i32>(at, priority, 16);
}

export function candidateMove(ply: i32, index: i32): u64 {
  return load<u64>(addressOf(ply, index));
}

export function candidateThreats(ply: i32, index: i32): u64 {
  return load<u64>(addressOf(ply, index), 8);
}
