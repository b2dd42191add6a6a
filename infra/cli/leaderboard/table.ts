import {
  costText,
  gameCostOf,
  gamesTextOf,
  hasCostBound,
  hasOtherModels,
  isAccuracyProvisional,
  LOWER_BOUND_NOTE,
  type Rating,
  REPEATS_NOTE,
  REPLY_FAULTS,
  REPLY_FAULTS_NOTE,
  rankOf,
  rowNameOf,
  shareText,
  sourceNotesOf,
  type TournamentSummary,
} from '#contracts';
import { type Columns, tableText } from '../terminal/table.ts';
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
  const notes = [
    ...sourceNotesOf(ratings, tournaments),
    INTERVAL_NOTE,
    REPLY_FAULTS_NOTE,
    ratings.some(hasCostBound) && LOWER_BOUND_NOTE,
    hasGroups && GROUPS_NOTE,
    ratings.some(({ provisional }) => provisional) && PROVISIONAL_NOTE,
    ratings.some(isAccuracyProvisional) && UNGRADED_NOTE,
    ratings.some(({ games, distinct_games }) => distinct_games < games) && REPEATS_NOTE,
    ...ratings.map(
      ({ agent, aliases }) => aliases.length > 0 && `${agent} also played as ${aliases.join(', ')}.`,
    ),
  ];
  const columns: Columns<Rating> = {
    ...(hasGroups && { GROUP: ({ group }) => group }),
    ...columnsFor(ratings),
  };
  return `${tableText(ratings, columns)}\n\n${paint('dim', notes.filter(Boolean).join('\n'))}`;
}

function columnsFor(ratings: Rating[]): Columns<Rating> {
  return {
    '#': (row) => rankOf(row, ratings),
    AGENT: (row) => rowNameOf(row, ratings),
    ...(ratings.some((row) => hasOtherModels(row, ratings)) && {
      MODEL: ({ model }) => inert(model ?? UNKNOWN),
    }),
    KIND: ({ kind }) => kind,
    RATING: ({ rating, provisional }) => `${Math.round(rating)}${provisional ? '?' : ''}`,
    '95%': ({ low, high }) => `${Math.round(low)} to ${Math.round(high)}`,
    GAMES: gamesTextOf,
    'W-D-L': ({ wins, draws, losses }) => `${wins}-${draws}-${losses}`,
    ACCURACY: (row) => `${accuracyText(row)}${isAccuracyProvisional(row) ? '*' : ''}`,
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
}

function accuracyText({ accuracy, accuracy_low, accuracy_high }: Rating): string {
  if (accuracy === null || accuracy_low === null || accuracy_high === null) return UNKNOWN;
  const [share, low, high] = [accuracy, accuracy_low, accuracy_high].map((each) => Math.round(each * 100));
  return `${share}% (${low}-${high})`;
}

function dollarText(usd: number): string {
  if (usd === 0) return '$0';
  return `$${usd < 0.0001 ? usd.toFixed(7) : usd.toFixed(4)}`;
}
