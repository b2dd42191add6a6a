/** The leaderboard as a table for publication. The command and the dashboard both use this module. */

import { costText, isLowerBound, knownCostOf, totalSpend } from '../agents/spend.ts';
import { ALL_LEVELS } from '../game/level.ts';
import {
  type CsvColumn,
  captionedTable,
  csvTable,
  type PaperColumn,
  type PaperFormat,
} from '../tables/table.ts';
import { counted } from '../text.ts';
import type { TournamentSummary } from '../tournament/view.ts';
import { anchorNameOf } from './anchor.ts';
import {
  areTokensLowerBound,
  gameCostOf,
  gameTokensOf,
  intervalText,
  isAccuracyProvisional,
  isTacticalProvisional,
  leadText,
  levelResultOf,
  levelsMetBy,
  levelText,
  REPLY_FAULTS,
  shareText,
  type TokenKind,
} from './figures.ts';
import { MAX_TACTICAL_LEVEL, type Rating } from './leaderboard.ts';

type Source = Pick<
  TournamentSummary,
  'format' | 'pairs' | 'seed' | 'played' | 'total' | 'status' | 'spend' | 'voided' | 'comparison'
>;

type Column = PaperColumn<Rating>;

const UNKNOWN = 'n/a';
export const LEAD_NOTE = 'Lead is the difference from the next row, with its 95% interval.';
export const TACTICAL_NOTE = `Tactical accuracy counts only the positions whose answer needs at most ${MAX_TACTICAL_LEVEL} plies of look-ahead.`;
export const LEVELS_NOTE =
  "Accuracy by level, the plies of look-ahead that a position's answer needs. The moves are in brackets.";
const UNGRADED_NOTE = '‡ Provisional accuracy: some games are not graded yet.';
export const REPLY_FAULTS_NOTE =
  'Unreadable, cut off (at the token limit) and full column are shares of all replies.';
export const LOWER_BOUND_NOTE =
  'A cost marked ≥ is a lower bound: it leaves out calls whose cost is unknown.';
export const REPEATS_NOTE =
  'Every game counts in a rating, and identical ones widen its interval. The distinct games are in brackets.';
export const OWN_TABLE_NOTE =
  'These games include a time handicap: an agent had less time for a move than its own timeout. Such games are left out of the overall leaderboard.';

/** Formats `ratings` as a Markdown, LaTeX or CSV table. `tournaments` are those that the ratings are limited to, if any. */
export function paperTable(
  format: PaperFormat,
  ratings: readonly Rating[],
  tournaments: readonly Source[] = [],
): string {
  if (format === 'csv') return csvTable(ratings, csvColumnsFor(ratings));
  const table = captionedTable(format, ratings, columnsFor(ratings), methodOf(ratings, tournaments));
  if (levelsMetBy(ratings).length === 0) return table;
  const caption = ratings.some(isTacticalProvisional) ? `${LEVELS_NOTE} ${UNGRADED_NOTE}` : LEVELS_NOTE;
  return `${table}\n\n${captionedTable(format, ratings, levelColumnsFor(ratings), caption)}`;
}

export function methodOf(ratings: readonly Rating[], tournaments: readonly Source[] = []): string {
  const anchorNote = anchorNoteOf(ratings);
  return [
    ...sourceNotesOf(ratings, tournaments),
    ...(anchorNote
      ? [
          'Bradley–Terry ratings on the Elo scale, with a term for moving first, weak normal priors and intervals by the Laplace approximation.',
          anchorNote,
        ]
      : [
          'Bradley–Terry ratings on the Elo scale, centred on 1500, with a term for moving first and weak normal priors.',
          'The 95% intervals (Laplace approximation) are for the distance from the mean.',
        ]),
    LEAD_NOTE,
    'A forfeit counts as a loss.',
    'Accuracy is the share of best moves, by an exact solver, where the choice mattered.',
    TACTICAL_NOTE,
    REPLY_FAULTS_NOTE,
    ratings.some((row) => isAccuracyProvisional(row) || isTacticalProvisional(row)) && UNGRADED_NOTE,
    ratings.some(hasRepeats) && REPEATS_NOTE,
    ratings.some(({ provisional }) => provisional) && '† Provisional: too few distinct games.',
    ratings.some(hasCostBound) && LOWER_BOUND_NOTE,
    hasGroups(ratings) && 'The groups have never met, so ratings compare only within one.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Says which rating is pinned, and who is not linked to it. Null if the ratings have no anchor. */
export function anchorNoteOf(ratings: readonly Rating[]): string | null {
  const anchor = ratings.find(({ is_anchor }) => is_anchor);
  if (!anchor) return null;
  const name = anchorNameOf(anchor, ratings);
  const note = `The anchor, ${name}, is pinned at ${anchor.rating}, and each 95% interval is for the difference from it.`;
  return hasGroups(ratings)
    ? `${note} Only group ${anchor.group} is anchored: no games link the others to ${name}, so each is centred on 1500.`
    : note;
}

/** Where the games come from, and what they cost in all. */
export function sourceNotesOf(ratings: readonly Rating[], tournaments: readonly Source[]): string[] {
  const included = tournaments.filter(({ voided }) => !voided);
  const spend = totalSpend(...included.map((tournament) => tournament.spend));
  const voided = tournaments.length - included.length;
  // Each game appears in both players' counts, so the sum is halved.
  const unrated =
    included.reduce((sum, { played }) => sum + played, 0) -
    ratings.reduce((sum, { games }) => sum + games, 0) / 2;
  return [
    included.length > 1 && `Pooled from ${included.length} tournaments.`,
    ...included.map(designOf),
    voided > 0 && `${counted(voided, 'void tournament')} left out.`,
    unrated > 0 && `${counted(unrated, 'game')} left out, as void or not rated yet.`,
    included.length > 0 && `Total spend: ${costText(spend)} in ${counted(spend.calls, 'call')}.`,
    ratings.some(({ own_table_only }) => own_table_only) && OWN_TABLE_NOTE,
  ].filter((note) => note !== false);
}

/** A row's rank, from 1, among the rows of its own `group`. Ratings that tables show as the same whole number share a rank. */
export function rankOf(row: Rating, ratings: readonly Rating[]): number {
  const isAhead = ({ group, rating }: Rating): boolean =>
    group === row.group && Math.round(rating) > Math.round(row.rating);
  return 1 + ratings.filter(isAhead).length;
}

/** The agent's id, with its config_id if the table has several versions of the agent. */
export function rowNameOf(row: Rating, ratings: readonly Rating[]): string {
  const hasVersions = ratings.some((other) => other.agent === row.agent && other.config_id !== row.config_id);
  return hasVersions ? `${row.agent}@${row.config_id}` : row.agent;
}

/** Whether another row has the same configuration, but a different model answered for it. */
export function hasOtherModels(
  row: Pick<Rating, 'config_id' | 'model'>,
  rows: readonly (typeof row)[],
): boolean {
  return rows.some(({ config_id, model }) => config_id === row.config_id && model !== row.model);
}

export function gamesTextOf(row: Rating): string {
  return hasRepeats(row) ? `${row.games} (${row.distinct_games})` : String(row.games);
}

/** Whether the row's cost is a lower bound, shown with ≥. */
export function hasCostBound({ spend }: Rating): boolean {
  return isLowerBound(spend) && knownCostOf(spend) !== null;
}

function hasRepeats({ games, distinct_games }: Rating): boolean {
  return distinct_games < games;
}

function hasGroups(ratings: readonly Rating[]): boolean {
  return ratings.some(({ group }) => group > 1);
}

/** Describes a tournament's design. The number of openings is given only if every game was played. */
function designOf({ format, pairs, seed, played, total, status, comparison }: Source): string {
  if (comparison && status === 'finished')
    return `Connect Four comparison by a sequential test: ${played} games, each opening played from both sides (seed ${seed}).`;
  const design =
    played === total
      ? `${total} games, ${counted(pairs, 'opening')} for each pairing, played from both sides`
      : `${played} of ${total} games played, ${UNFINISHED[status]}, so pairings may differ in their games and sides`;
  return `Connect Four ${format.replace(/[-_]/, ' ')}: ${design} (seed ${seed}).`;
}

const UNFINISHED: Record<Source['status'], string> = {
  running: 'still running',
  paused: 'paused before its end',
  cancelled: 'cancelled before its end',
  finished: 'the rest given up',
};

/** The columns that say whose row it is. */
function nameColumnsFor(ratings: readonly Rating[], showsModel: boolean): Column[] {
  const columns: (Column | false)[] = [
    hasGroups(ratings) && { heading: 'Group', isKey: true, cell: ({ group }) => group },
    { heading: 'Rank', isKey: true, cell: (row) => rankOf(row, ratings) },
    { heading: 'Agent', isText: true, isKey: true, cell: (row) => rowNameOf(row, ratings) },
    showsModel && { heading: 'Model', isText: true, cell: ({ model }) => model ?? '' },
  ];
  return columns.filter((column) => column !== false);
}

function columnsFor(ratings: readonly Rating[]): Column[] {
  return [
    ...nameColumnsFor(
      ratings,
      ratings.some(({ model }) => model),
    ),
    {
      heading: 'Rating',
      cell: ({ rating, provisional }) => `${Math.round(rating)}${provisional ? '†' : ''}`,
    },
    { heading: '95% interval', cell: intervalText },
    { heading: 'Lead', cell: (row) => leadText(row) ?? '' },
    { heading: 'Games', cell: gamesTextOf },
    { heading: 'W–D–L', cell: ({ wins, draws, losses }) => `${wins}–${draws}–${losses}` },
    { heading: 'Forfeits', cell: ({ forfeits }) => forfeits },
    ...REPLY_FAULTS.map(({ field, name }) => ({
      heading: name,
      cell: ({ [field]: share }: Rating) => (share === null ? UNKNOWN : shareText(share)),
    })),
    { heading: 'Accuracy', cell: (row) => accuracyText(row.accuracy, isAccuracyProvisional(row)) },
    { heading: 'Tactical', cell: (row) => accuracyText(row.tactical_accuracy, isTacticalProvisional(row)) },
    { heading: 'USD/game', cell: costOfGame },
  ];
}

function levelColumnsFor(ratings: readonly Rating[]): Column[] {
  return [
    ...nameColumnsFor(
      ratings,
      ratings.some((row) => hasOtherModels(row, ratings)),
    ),
    ...levelsMetBy(ratings).map((level) => ({
      heading: `Level ${level}`,
      cell: (row: Rating) => `${levelText(row, level) ?? UNKNOWN}${isTacticalProvisional(row) ? '‡' : ''}`,
    })),
  ];
}

function accuracyText(share: number | null, isProvisional: boolean): string {
  return `${share === null ? UNKNOWN : `${(100 * share).toFixed(1)}%`}${isProvisional ? '‡' : ''}`;
}

function costOfGame(row: Rating): string {
  if (knownCostOf(row.spend) === null) return UNKNOWN;
  return costText(gameCostOf(row), (usd) => usd.toLocaleString('en', { maximumSignificantDigits: 3 }));
}

const CSV_FIELDS: (keyof Rating)[] = [
  'group',
  'agent',
  'config_id',
  'kind',
  'model',
  'rating',
  'low',
  'high',
  'provisional',
  'games',
  'distinct_games',
  'wins',
  'draws',
  'losses',
  'forfeits',
  'accuracy',
  'accuracy_low',
  'accuracy_high',
  'median_latency_ms',
];

const TOKEN_KINDS: TokenKind[] = ['input', 'output', 'cached_input', 'cache_write', 'reasoning'];

/** Add new columns last, for programs that read by position. */
function csvColumnsFor(ratings: readonly Rating[]): CsvColumn<Rating>[] {
  const plain = (field: keyof Rating): CsvColumn<Rating> => [field, (row) => row[field]];
  return [
    ['rank', (row) => rankOf(row, ratings)],
    ...CSV_FIELDS.map(plain),
    ['tokens_per_game', (row) => gameTokensOf(row)],
    ['cost_per_game_usd', (row) => knownCostOf(gameCostOf(row))],
    ['cost_is_lower_bound', ({ spend }) => isLowerBound(spend)],
    ['tokens_is_lower_bound', areTokensLowerBound],
    ...TOKEN_KINDS.map(
      (kind): CsvColumn<Rating> => [`${kind}_tokens_per_game`, (row) => gameTokensOf(row, kind)],
    ),
    ...REPLY_FAULTS.map(({ field }) => plain(field)),
    plain('graded_games'),
    ['accuracy_is_provisional', isAccuracyProvisional],
    plain('own_table_only'),
    ...(['lead', 'lead_low', 'lead_high', 'anchored_to', 'is_anchor'] as const).map(plain),
    ...(
      ['tactical_accuracy', 'tactical_accuracy_low', 'tactical_accuracy_high', 'tactical_games'] as const
    ).map(plain),
    ['tactical_accuracy_is_provisional', isTacticalProvisional],
    ...ALL_LEVELS.flatMap((level): CsvColumn<Rating>[] => [
      [`level_${level}_accuracy`, (row) => levelResultOf(row, level).accuracy],
      [`level_${level}_moves`, (row) => levelResultOf(row, level).moves],
    ]),
  ];
}
