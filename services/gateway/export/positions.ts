/** The distinct positions of some matches or exams, each with the solver's value of every column. */
import { chunk } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import {
  boardText,
  type ExamAnswer,
  type ExportedMatch,
  MAX_SOLVED_AT_ONCE,
  type Moves,
  SOLVE_POSITIONS,
  type SolvedPosition,
} from '#contracts';
import type { Bus } from '#kit';
import { askOrThrow } from '../http/problems.ts';

/** How many boards are remembered, to leave out repeats. */
const MAX_REMEMBERED_BOARDS = 250_000;
/** How many requests the analyst gets at once, so that each of its threads has work. */
const REQUESTS_AT_ONCE = 4;

/** The positions in which an agent moved. A match's last comes first, since solving it speeds up the earlier ones. */
export async function* positionsOfMatches(matches: AsyncIterable<ExportedMatch>): AsyncGenerator<Moves> {
  for await (const { match } of matches)
    for (let ply = match.moves.length - 1; ply >= match.opening.length; ply--)
      yield match.moves.slice(0, ply);
}

export async function* positionsOfAnswers(answers: AsyncIterable<ExamAnswer>): AsyncGenerator<Moves> {
  for await (const { position } of answers) yield position.moves;
}

/** Solves each distinct position. It first sends the analyst an empty request, so that its absence gets an HTTP status. */
export async function solveDistinct(
  ...args: Parameters<typeof solveEach>
): Promise<AsyncIterable<SolvedPosition>> {
  await askOrThrow(args[0], SOLVE_POSITIONS, []);
  return solveEach(...args);
}

async function* solveEach(
  bus: Bus,
  positions: AsyncIterable<Moves>,
  signal: AbortSignal,
): AsyncGenerator<SolvedPosition> {
  const seen = new LRUCache<string, true>({ max: MAX_REMEMBERED_BOARDS });
  const waiting: number[][] = [];
  const solveWaiting = async (): Promise<SolvedPosition[]> => {
    const batches = chunk(waiting.splice(0), MAX_SOLVED_AT_ONCE);
    return (
      await Promise.all(batches.map((batch) => askOrThrow(bus, SOLVE_POSITIONS, batch, signal)))
    ).flat();
  };
  for await (const moves of positions) {
    const board = boardText(moves);
    if (seen.get(board)) continue;
    seen.set(board, true);
    waiting.push([...moves]);
    if (waiting.length === MAX_SOLVED_AT_ONCE * REQUESTS_AT_ONCE) yield* await solveWaiting();
  }
  yield* await solveWaiting();
}
