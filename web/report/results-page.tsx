import type { ReactNode } from 'react';
import {
  counted,
  MAX_REPORT_ANSWERS,
  MAX_REPORT_MATCHES,
  MAX_REPORT_TEXT_BYTES,
  type ReportSummary,
} from '#contracts';
import { formatCount } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { RegionScope } from '../ui/region-name.ts';
import { ExamResults } from './exam-results.tsx';
import { ManifestPanel } from './manifest-panel.tsx';
import { report } from './records.ts';
import { runNameOf } from './run-section.tsx';
import { TournamentResults } from './tournament-results.tsx';

const LIMIT_NOTES: Record<ReportSummary['limits_reached'][number], string> = {
  matches: `Only the newest ${formatCount(MAX_REPORT_MATCHES)} matches have a replay here. The tables and figures count every match.`,
  answers: `Only ${formatCount(MAX_REPORT_ANSWERS)} answers are listed here. The scores count every answer.`,
  texts: `A report holds at most ${MAX_REPORT_TEXT_BYTES / 1e6} MB of prompts and replies, so some are left out.`,
};

export function ResultsPage(): ReactNode {
  const { tournaments, exams, limits_reached } = report;
  const agents = new Set([...tournaments, ...exams].flatMap((run) => run.agents));
  const runs = [
    tournaments.length > 0 && counted(tournaments.length, 'tournament'),
    exams.length > 0 && counted(exams.length, 'exam'),
  ];
  const summary = `${counted(agents.size, 'agent')} in ${runs.filter(Boolean).join(' and ')}, measured against perfect play.`;
  return (
    <Page title="Connect Four results" summary={summary}>
      {limits_reached.map((limit) => (
        <Notice key={limit} tone="warn">
          {LIMIT_NOTES[limit]}
        </Notice>
      ))}
      {tournaments.length > 0 && <TournamentResults />}
      {exams.map((exam) => (
        <ExamResults key={exam.id} exam={exam} />
      ))}
      {[...tournaments, ...exams].map(({ id }) => (
        <RegionScope key={id} value={runNameOf(id)}>
          <ManifestPanel id={id} />
        </RegionScope>
      ))}
    </Page>
  );
}
