import { closest } from 'fastest-levenshtein';
import { boardText, type Fault, type Moves, openColumns, opponentOf, playerAt } from '#contracts';

/** The default prompt for a move. Changing it gives agents new `config_id`s, and `reply/echoes.ts` quotes it. */
export const DEFAULT_TEMPLATE = `You are playing Connect Four. You are player {player}.

Current board state:
{board}

{feedback}Columns are numbered 0-6 from left to right.
Choose a column to drop your piece.
Respond with ONLY a single digit (0-6) representing your chosen column.`;

const FEEDBACK = 'Your last reply was not accepted: {problem} The open columns are {open_columns}.\n\n';

const PLACEHOLDERS = ['player', 'opponent', 'board', 'moves', 'open_columns', 'feedback'] as const;
/** Matches a `{placeholder}`, or `{{word}}`, which is the escape for a literal `{word}`. JSON's braces do not match. */
const BRACED = /\{(\{[A-Za-z_]\w{0,31}\})\}|\{([A-Za-z_]\w{0,31})\}/g;

/** The agent's prompt template and that of the feedback on a rejected reply. Both are part of its `config_id`. */
export function wordingOf(template: string): string[] {
  return [template, FEEDBACK];
}

export function promptFor(template: string, moves: Moves, faults: readonly Fault[]): string {
  // Tell the agent only about its own mistakes. It can do nothing about a provider's outage.
  const problem = faults.findLast(({ kind }) => kind === 'invalid_reply' || kind === 'column_full')?.message;
  const open_columns = openColumns(moves).join(', ');
  const feedback = problem ? fill(FEEDBACK, { problem, open_columns }) : '';
  const player = playerAt(moves.length);
  const prompt = fill(template, {
    player,
    opponent: opponentOf(player),
    board: boardText(moves),
    moves: moves.join(', ') || 'none',
    open_columns,
    feedback,
  } satisfies Record<(typeof PLACEHOLDERS)[number], string>);
  return feedback && !template.includes('{feedback}')
    ? `${prompt.trimEnd()}\n\n${feedback.trimEnd()}`
    : prompt;
}

export function templateProblem(template: string): string | null {
  const known = PLACEHOLDERS.map((name) => `{${name}}`);
  for (const [written, literal] of template.matchAll(BRACED)) {
    if (literal && known.includes(literal)) return `write ${literal} with single braces`;
    if (literal || known.includes(written)) continue;
    return `unknown placeholder ${written}; did you mean ${closest(written.toLowerCase(), known)}? The placeholders are ${known.join(', ')}; write {${written}} for the text itself`;
  }
  return null;
}

function fill(template: string, values: Record<string, string>): string {
  return template.replace(
    BRACED,
    (written, literal?: string, name = '') => literal ?? values[name] ?? written,
  );
}
