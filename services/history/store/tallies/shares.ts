/** What a match adds to the tallies, and in which of them it counts. */
import { type EndReason, isPlayedOut, type MatchSummary, type Player, playerAt } from '#contracts';
import { choicesOf } from '../../ratings/accuracy.ts';
import { blundersOf, worstOf } from '../../ratings/blunders.ts';
import { type Meeting, NO_RESULTS } from '../../ratings/leaderboard.ts';
import { EMPTY_TALLY, type Tally, tallyOfCalls } from '../../ratings/tally.ts';
import type { Dossier } from '../dossiers.ts';

/** A scope is one of these two, or a tournament's id. */
export const OVERALL = 'overall';
/** For estimates, to which self-play is as good as any other game. */
export const HABITS = 'habits';

const FORFEIT_REASONS = new Set<EndReason | null>(['timeout', 'invalid_reply', 'column_full', 'agent_error']);

/** A match, with those of its parts that are not counted yet. They arrive apart, and in any order. */
export interface News extends Dossier {
  isNewResult: boolean;
}

export interface ScopedTally {
  scope: string;
  config_id: string;
  tally: Tally;
}
export type ScopedMeeting = Meeting & { scope: string };

/** A match's news for one scope. */
export interface Share {
  scope: string;
  news: News;
  /** What makes its result, and its grading, the same as another's. Null when there is none to count. */
  resultKey: string | null;
  gradingKey: string | null;
}

export function sharesOf(news: News): Share[] {
  const { rated, agent_a, agent_b, config_a, config_b, tournament_id, moves, opening } = news.match;
  if (!rated) return [];
  const isSelfPlay = agent_a === agent_b || config_a === config_b;
  const leaderboards = isSelfPlay ? [] : tournament_id ? [OVERALL, tournament_id] : [OVERALL];
  const game = `${config_a} ${config_b} ${moves.join('')}`;
  return [
    { scope: HABITS, news: { ...news, grading: null }, resultKey: null, gradingKey: null },
    ...leaderboards.map((scope) => ({
      scope,
      news,
      resultKey: news.isNewResult ? `${scope} ${game}` : null,
      gradingKey: news.grading && `${scope} ${game} graded from ${opening.length}`,
    })),
  ];
}

export function meetingOf({ scope, news: { match } }: Share, isDistinct: boolean): ScopedMeeting {
  const results = { ...NO_RESULTS, [match.winner_player ?? 'draw']: 1 };
  const { config_a, config_b } = match;
  return { scope, config_a, config_b, results, distinct_results: isDistinct ? results : NO_RESULTS };
}

export function talliesOf({ scope, news }: Share, isDistinctGrading: boolean): ScopedTally[] {
  const { match, calls, unused, grading, isNewResult } = news;
  return (['X', 'O'] as const).map((player) => {
    const ownCalls = [...(isNewResult ? calls : []), ...unused].filter((call) => call.player === player);
    const ownGrades = grading?.grades.filter(({ ply }) => playerAt(ply) === player) ?? [];
    const tally = {
      ...EMPTY_TALLY,
      ...tallyOfCalls(ownCalls),
      graded: Number(grading !== null),
      ...(isNewResult && {
        ...identityOf(news, player),
        games: 1,
        forfeits: Number(hasForfeited(match, player)),
      }),
      ...(isNewResult &&
        isPlayedOut(match.reason) && {
          playedOut: { games: 1, moves: ownCalls.filter(({ outcome }) => outcome === 'moved').length },
        }),
      ...(isDistinctGrading && { choices: choicesOf(ownGrades) }),
      ...(grading && scope === OVERALL && { blunders: worstOf(blundersOf(match, grading, player)) }),
    };
    return { scope, config_id: player === 'X' ? match.config_a : match.config_b, tally };
  });
}

function hasForfeited({ reason, winner_player }: MatchSummary, player: Player): boolean {
  return FORFEIT_REASONS.has(reason) && winner_player !== player;
}

function identityOf(
  { match, calls, configurations }: Dossier,
  player: Player,
): Pick<Tally, 'appearances' | 'answeredBy'> {
  const [agent, kind] = player === 'X' ? [match.agent_a, match.kind_a] : [match.agent_b, match.kind_b];
  const configured = configurations?.[player].model;
  const reported = calls.findLast((call) => call.player === player && call.model !== null)?.model;
  const when = `${match.started_at} ${match.id}`;
  return {
    appearances: [{ agent, kind, model: typeof configured === 'string' ? configured : null, when }],
    answeredBy: reported ? { model: reported, when } : null,
  };
}
