import type { ReactNode } from 'react';
import { paperTable, type TournamentSummary } from '#contracts';
import { useLeaderboard } from '../client/leaderboard.ts';
import { PaperDownloads } from '../export/paper-downloads.tsx';

/** The export menu's downloads of the ratings table, for one tournament or for all matches. */
export function PaperTables({
  tournament,
  anchor,
}: {
  tournament?: TournamentSummary;
  anchor?: string;
}): ReactNode {
  const ratings = useLeaderboard(tournament?.id, anchor).data;
  if (!ratings?.length) return null;
  return (
    <PaperDownloads
      name="Ratings"
      tableIn={(format) => paperTable(format, ratings, tournament && [tournament])}
    />
  );
}
