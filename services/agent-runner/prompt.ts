import { boardText, type Fault, type Moves, openColumns, playerAt } from '#contracts';

const TEMPLATE = `You are playing Connect Four. You are player {player}.

Current board state:
{board}

{feedback}Columns are numbered 0-6 from left to right.
Choose a column to drop your piece.
Respond with ONLY a single digit (0-6) representing your chosen column.`;

const FEEDBACK = 'Your last reply was not accepted: {problem} The open columns are {open_columns}.\n\n';

/** All the wording that an agent is shown, which is part of its `config_id`. */
export const PROMPT_WORDING = [TEMPLATE, FEEDBACK];

export function promptFor(moves: Moves, faults: readonly Fault[]): string {
  // A provider's outage is nothing that the agent could mend.
  const problem = faults.findLast(({ kind }) => kind === 'invalid_reply' || kind === 'column_full')?.message;
  const feedback = problem ? fill(FEEDBACK, { problem, open_columns: openColumns(moves).join(', ') }) : '';
  return fill(TEMPLATE, { player: playerAt(moves.length), board: boardText(moves), feedback });
}

function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (placeholder, name: string) => values[name] ?? placeholder);
}
