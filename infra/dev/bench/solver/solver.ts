import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa, parseCommandString } from 'execa';
import { z } from 'zod';
import { Solver } from '../../../../services/analyst/admin.ts';
import { rounded } from '../measure/figures.ts';

const DEFAULT_SETS = 'L3_R1,L2_R1,L2_R2,L1_R1,L1_R2';

export const solverOptions = z.object({
  sets: z.string().optional().describe("the folder of Pascal Pons' test sets, which the solver suite needs"),
  only: z
    .string()
    .default(DEFAULT_SETS)
    .describe('which sets, separated by commas; L1_R2:50 takes the first 50'),
  weak: z.boolean().default(false).describe('solve only for win, draw or loss'),
  reference: z
    .string()
    .optional()
    .describe('a solver to time beside ours: a position a line in, a line for each out'),
});

/** A line of a test set: the columns played, counted from 1, and the score for the player to move. */
interface Case {
  line: string;
  score: number;
}

/** Solves each set with a new table and no book. Says whether every answer was right. */
export async function benchSolver({
  sets,
  only,
  weak,
  reference,
}: z.infer<typeof solverOptions>): Promise<boolean> {
  if (!sets) {
    console.log("Not run: give the folder of Pascal Pons' test sets with --sets.");
    return true;
  }
  const rows = [];
  for (const [name = '', count] of only.split(',').map((set) => set.split(':'))) {
    const cases = readCases(join(resolve(sets), `Test_${name}`)).slice(0, count ? Number(count) : undefined);
    const { wrong, ms, nodes } = solveAll(cases, weak);
    const referenceMs =
      reference && (await timeReference(reference, cases)) - (await timeReference(reference, []));
    rows.push({
      set: name,
      positions: cases.length,
      wrong,
      'nodes each': Math.round(nodes / cases.length),
      'ms each': rounded(ms / cases.length),
      ...(referenceMs && {
        'reference ms': rounded(referenceMs / cases.length),
        ratio: rounded(ms / referenceMs),
      }),
    });
  }
  console.table(rows);
  return rows.every(({ wrong, positions }) => wrong === 0 && positions > 0);
}

function readCases(file: string): Case[] {
  return [...readFileSync(file, 'utf8').matchAll(/^([1-7]+) (-?\d+)/gm)].map(([, line = '', score]) => ({
    line,
    score: Number(score),
  }));
}

function solveAll(cases: Case[], weak: boolean): { wrong: number; ms: number; nodes: number } {
  const solver = new Solver();
  const began = performance.now();
  const wrong = cases.filter(({ line, score }) => {
    const moves = [...line].map((column) => Number(column) - 1);
    return weak ? solver.sign(moves) !== Math.sign(score) : solver.score(moves) !== score;
  });
  return { wrong: wrong.length, ms: performance.now() - began, nodes: solver.nodes };
}

async function timeReference(command: string, cases: Case[]): Promise<number> {
  const [program = '', ...args] = parseCommandString(command);
  const { stdout, durationMs } = await execa(program, args, {
    input: cases.map(({ line }) => `${line}\n`).join(''),
    lines: true,
  });
  if (stdout.length !== cases.length)
    throw new Error(`The reference answered ${stdout.length} of ${cases.length} positions.`);
  return durationMs;
}
