import { CELLS, type Moves, openColumns, playerAt, winningCells } from '#contracts';
import { SolverPool } from '../../../../services/analyst/admin.ts';
import { rounded } from '../measure/figures.ts';

const GAMES = 200;
const MB = 1e6;

/** Grades seeded random games on one solver thread, as the analyst does, and sees how much memory that took. */
export async function benchGrading(): Promise<boolean> {
  const games = randomGames(GAMES);
  const pool = new SolverPool({ threads: 1 });
  const rssBefore = process.memoryUsage.rss();
  const times: number[] = [];
  for (const moves of games) {
    const winner_player = winningCells(moves) && playerAt(moves.length - 1);
    const began = performance.now();
    await pool.run('grade', { moves: [...moves], opening: [], winner_player }, 'backlog');
    times.push(performance.now() - began);
  }
  const threadBytes = process.memoryUsage.rss() - rssBefore;
  await pool.close();
  console.table([
    {
      'random games': GAMES,
      'mean ms': rounded(times.reduce((sum, ms) => sum + ms) / GAMES),
      'slowest ms': rounded(Math.max(...times)),
      'MB for the thread': rounded(threadBytes / MB),
    },
  ]);
  return true;
}

function randomGames(count: number): Moves[] {
  let seed = 1;
  return Array.from({ length: count }, () => {
    const moves: number[] = [];
    while (moves.length < CELLS && !winningCells(moves)) {
      seed = (seed * 48_271) % 2_147_483_647;
      const open = openColumns(moves);
      moves.push(open[seed % open.length] ?? 0);
    }
    return moves;
  });
}
