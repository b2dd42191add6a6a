import { type Rating, type TournamentView, tournamentViewSchema } from '#contracts';
import { renderLeaderboard } from '../leaderboard/table.ts';
import type { Run } from '../runs/run.ts';
import { commandText } from '../terminal/command-text.ts';
import { awaitRatings, missingGamesNote } from './final-ratings.ts';
import { progressText, standingsText } from './tournament-text.ts';

export const TOURNAMENT: Run<TournamentView> = {
  kind: 'tournament',
  viewSchema: tournamentViewSchema,
  progressText,
  resultText: standingsText,
  async afterFollow(api, view, { json }): Promise<void> {
    const ratings = json ? [] : await awaitRatings(api, view);
    if (ratings.length === 0) return;
    const parts = [
      renderLeaderboard(ratings, [view]),
      missingGamesNote(view, ratings),
      nextSteps(view.id, ratings),
    ];
    console.log(`\n${parts.filter(Boolean).join('\n\n')}`);
  },
};

function nextSteps(id: string, ratings: Rating[]): string {
  const forfeits = ratings
    .filter(({ forfeits }) => forfeits > 0)
    .map(
      ({ agent, forfeits, games }) =>
        `${agent} forfeited ${forfeits} of ${games} games: ${commandText(`history --tournament ${id} --agent ${agent}`)}`,
    );
  const table = `As a table for a paper: ${commandText(`leaderboard --tournament ${id} --format latex`)}`;
  return [...forfeits, table].join('\n');
}
