import type { ReactNode } from 'react';
import { paperTable, type TournamentSummary } from '#contracts';
import { useLeaderboard } from '../client/leaderboard.ts';
import { DownloadGroup } from '../export/export-menu.tsx';
import { textUrl } from '../export/text-url.ts';

const FILES = [
  { format: 'latex', name: 'LaTeX', saveAs: 'ratings.tex', mediaType: 'text/x-tex' },
  { format: 'markdown', name: 'Markdown', saveAs: 'ratings.md', mediaType: 'text/markdown' },
  { format: 'csv', name: 'CSV', saveAs: 'ratings.csv', mediaType: 'text/csv' },
] as const;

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
  const files = FILES.map(({ format, mediaType, ...file }) => ({
    ...file,
    href: textUrl(`${paperTable(format, ratings, tournament && [tournament])}\n`, mediaType),
  }));
  return <DownloadGroup name="Ratings" note="A table for a paper, with intervals and costs." files={files} />;
}
