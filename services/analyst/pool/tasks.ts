import type { Analysis, Moves } from '#contracts';
import { bestColumns } from '../judge/best-columns.ts';
import { gradeGame } from '../judge/grade.ts';
import type { Oracle } from '../judge/oracle.ts';
import type { Sign } from '../solver/solver.ts';

/** What a solver thread can be asked. Each may be stopped and run again, and then finds its work in the table. */
export const TASKS = {
  analyse: (oracle: Oracle, { moves, distance }: { moves: Moves; distance: boolean }): Analysis =>
    oracle.analyse(moves, distance),
  bestColumns,
  grade: gradeGame,
  /** Without the book, which is made this way. */
  solve: ({ solver }: Oracle, positions: Moves[]): Sign[] => positions.map((moves) => solver.sign(moves)),
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[1];
export type TaskOutput<Name extends TaskName> = ReturnType<(typeof TASKS)[Name]>;

export interface ThreadSetup {
  tableBits: number;
  /** Shared with the pool, which sets it to 1 to stop the task under way. */
  stopFlag: Int32Array;
}

export type TaskRequest = { name: TaskName; input: unknown };
export type TaskReply = { output: unknown } | { stopped: true };
