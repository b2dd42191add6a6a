import {
  anchorNoteOf,
  costText,
  gameCostOf,
  gamesTextOf,
  hasCostBound,
  hasOtherModels,
  intervalText,
  isAccuracyProvisional,
  isTacticalProvisional,
  LEAD_NOTE,
  LEVELS_NOTE,
  LOWER_BOUND_NOTE,
  leadText,
  levelsMetBy,
  levelText,
  type Rating,
  REPEATS_NOTE,
  REPLY_FAULTS,
  REPLY_FAULTS_NOTE,
  rankOf,
  rowNameOf,
  shareText,
  sourceNotesOf,
  TACTICAL_NOTE,
  type TournamentSummary,
} from '#contracts';
import { type Columns, panelledText } from '../terminal/table.ts';
import { durationText, inert, paint } from '../terminal/text.ts';

const UNKNOWN = '-';

const INTERVAL_NOTE =
  "Ratings are on the Elo scale; each interval is for the distance from the group's mean.";
export const VOID_NOTE = 'A void tournament has no ratings. `agora unvoid` counts it again.';
const GROUPS_NOTE = 'The groups have never met, so ratings compare only within one.';
const PROVISIONAL_NOTE = '? marks a provisional rating: too few distinct games to say much.';
const UNGRADED_NOTE = '* marks provisional accuracy: some games are not graded yet.';

/** `ratings` must be in the API's order: group by group, best first. */
export function renderLeaderboard(ratings: Rating[], tournaments: TournamentSummary[] = []): string {
  if (tournaments.length > 0 && tournaments.every(({ voided }) => voided)) return VOID_NOTE;
  if (ratings.length === 0) return 'No rated matches yet. `agora play minimax random` plays one.';
  const hasGroups = ratings.some(({ group }) => group > 1);
  const levels = levelsMetBy(ratings);
  const notes = [
    ...sourceNotesOf(ratings, tournaments),
    anchorNoteOf(ratings) ?? INTERVAL_NOTE,
    LEAD_NOTE,
    TACTICAL_NOTE,
    levels.length > 0 && LEVELS_NOTE,
    REPLY_FAULTS_NOTE,
    ratings.some(hasCostBound) && LOWER_BOUND_NOTE,
    hasGroups && GROUPS_NOTE,
    ratings.some(({ provisional }) => provisional) && PROVISIONAL_NOTE,
    ratings.some((row) => isAccuracyProvisional(row) || isTacticalProvisional(row)) && UNGRADED_NOTE,
    ratings.some(({ games, distinct_games }) => distinct_games < games) && REPEATS_NOTE,
    ...ratings.map(
      ({ agent, aliases }) => aliases.length > 0 && `${agent} also played as ${aliases.join(', ')}.`,
    ),
  ];
  const keys = nameColumnsFor(ratings, hasGroups);
  const levelColumns: Columns<Rating> = Object.fromEntries(
    levels.map((level) => [`LEVEL ${level}`, (row) => levelText(row, level) ?? UNKNOWN]),
  );
  const tables = [COLUMNS, ...(levels.length > 0 ? [levelColumns] : [])].map((columns) =>
    panelledText(ratings, keys, columns),
  );
  return [...tables, paint('dim', notes.filter(Boolean).join('\n'))].join('\n\n');
}

function nameColumnsFor(ratings: Rating[], hasGroups: boolean): Columns<Rating> {
  return {
    ...(hasGroups && { GROUP: ({ group }) => group }),
    '#': (row) => rankOf(row, ratings),
    AGENT: (row) => rowNameOf(row, ratings),
    ...(ratings.some((row) => hasOtherModels(row, ratings)) && {
      MODEL: ({ model }) => inert(model ?? UNKNOWN),
    }),
  };
}

const COLUMNS: Columns<Rating> = {
  KIND: ({ kind }) => kind,
  RATING: ({ rating, provisional }) => `${Math.round(rating)}${provisional ? '?' : ''}`,
  '95%': intervalText,
  LEAD: (row) => leadText(row) ?? UNKNOWN,
  GAMES: gamesTextOf,
  'W-D-L': ({ wins, draws, losses }) => `${wins}-${draws}-${losses}`,
  ACCURACY: (row) =>
    accuracyText([row.accuracy, row.accuracy_low, row.accuracy_high], isAccuracyProvisional(row)),
  TACTICAL: (row) =>
    accuracyText(
      [row.tactical_accuracy, row.tactical_accuracy_low, row.tactical_accuracy_high],
      isTacticalProvisional(row),
    ),
  FORFEITS: ({ forfeits }) => forfeits,
  ...Object.fromEntries(
    REPLY_FAULTS.map(({ field, name }) => [
      name,
      ({ [field]: share }: Rating) => (share === null ? UNKNOWN : shareText(share)),
    ]),
  ),
  LATENCY: ({ median_latency_ms: ms }) => (ms === null ? UNKNOWN : durationText(ms)),
  'COST/GAME': (row) => costText(gameCostOf(row), dollarText),
};

/** Formats a share with the two ends of its interval. */
function accuracyText(shares: (number | null)[], isProvisional: boolean): string {
  const [share, low, high] = shares.map((each) => Math.round(Number(each) * 100));
  return `${shares.includes(null) ? UNKNOWN : `${share}% (${low}-${high})`}${isProvisional ? '*' : ''}`;
}

function dollarText(usd: number): string {
  if (usd === 0) return '$0';
  return `$${usd < 0.0001 ? usd.toFixed(7) : usd.toFixed(4)}`;
}
