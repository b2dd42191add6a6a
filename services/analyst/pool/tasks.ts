import type { Analysis, Moves, SolvedPosition } from '#contracts';
import { bestColumns } from '../judge/best-columns.ts';
import { gradeGame, levelsOf } from '../judge/grade.ts';
import type { Oracle } from '../judge/oracle.ts';
import type { Sign } from '../solver/solver.ts';

/** The tasks of a solver thread. A task that is stopped and run again reuses the transposition table. */
export const TASKS = {
  analyse: (oracle: Oracle, { moves, distance }: { moves: Moves; distance: boolean }): Analysis =>
    oracle.analyse(moves, distance),
  analyseEach: (oracle: Oracle, positions: number[][]): SolvedPosition[] =>
    positions.map((moves) => ({ moves, ...oracle.analyse(moves, false) })),
  bestColumns,
  grade: gradeGame,
  levels: levelsOf,
  /** The result of each position by search alone. It ignores the opening book, because this task generates the book. */
  solve: ({ solver }: Oracle, positions: Moves[]): Sign[] => positions.map((moves) => solver.sign(moves)),
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[1];
export type TaskOutput<Name extends TaskName> = ReturnType<(typeof TASKS)[Name]>;

export interface ThreadSetup {
  tableBits: number;
  /** Shared memory, which the pool sets to 1 to stop the running task. */
  stopFlag: Int32Array;
}

export type TaskRequest = { name: TaskName; input: unknown };
export type TaskReply = { output: unknown } | { stopped: true };
