/** A search of fixed depth that knows only wins and losses, and shares no code with the solver. */
import { ALL_COLUMNS, DIRECTIONS, type Moves, ROWS } from '#contracts';

/** The open columns that look best at this depth: those that win, or else those that do not lose. */
export function plainChoices(moves: Moves, depth: number): number[] {
  const stacks: number[][] = ALL_COLUMNS.map(() => []);
  for (const [ply, column] of moves.entries()) stacks[column]!.push(ply % 2);
  const open = () => ALL_COLUMNS.filter((column) => stacks[column]!.length < ROWS);
  const connects = (column: number, side: number) =>
    DIRECTIONS.some(([up, right]) => {
      const run = (way: number) => {
        let length = 0;
        const row = stacks[column]!.length;
        while (stacks[column + way * right * (length + 1)]?.[row + way * up * (length + 1)] === side)
          length++;
        return length;
      };
      return run(1) + run(-1) >= 3;
    });
  const after = (column: number, side: number, test: () => boolean) => {
    stacks[column]!.push(side);
    const result = test();
    stacks[column]!.pop();
    return result;
  };
  const known = new Map<string, boolean>();
  const canWin = (side: number, plies: number): boolean => {
    if (plies < 1) return false;
    if (open().some((column) => connects(column, side))) return true;
    if (plies < 3) return false;
    const key = `${plies} ${stacks.join(' ')}`;
    if (!known.has(key))
      known.set(
        key,
        open().some((column) => wins(column, side, plies)),
      );
    return known.get(key)!;
  };
  const loses = (column: number, side: number, plies: number) =>
    !connects(column, side) && after(column, side, () => canWin(1 - side, plies - 1));
  const wins = (column: number, side: number, plies: number): boolean =>
    plies >= 1 &&
    (connects(column, side) ||
      after(
        column,
        side,
        () =>
          open().length > 0 &&
          !canWin(1 - side, 1) &&
          open().every((reply) => loses(reply, 1 - side, plies - 1)),
      ));

  const mover = moves.length % 2;
  const winning = open().filter((column) => wins(column, mover, depth));
  return winning.length > 0 ? winning : open().filter((column) => !loses(column, mover, depth));
}
