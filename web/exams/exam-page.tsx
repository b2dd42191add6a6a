import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { counted, type ExamView, examIdSchema, examPaperTable, hasEnded } from '#contracts';
import { useExam } from '../client/exams.ts';
import { ExportMenu } from '../export/export-menu.tsx';
import { PaperDownloads } from '../export/paper-downloads.tsx';
import { VoidButton } from '../match/void-button.tsx';
import { RunProgress } from '../runs/progress.tsx';
import { ManifestLink, RunActions } from '../runs/run-actions.tsx';
import { VerdictCard } from '../runs/verdict.tsx';
import { RunWarnings } from '../runs/warnings.tsx';
import { Byline, RecordPage } from '../shell/record-page.tsx';
import { ButtonLink } from '../ui/links.tsx';
import { StaleNotice } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { PositionsPanel } from './positions-panel.tsx';
import { ScorePanels } from './score-panels.tsx';
import { EXAM_WORDING, titleOf } from './wording.ts';

export function ExamPage(): ReactNode {
  const id = examIdSchema.safeParse(useParams({ from: '/exams/$id' }).id).data;
  return (
    <RecordPage kind="Exam" id={id} useRecord={useExam}>
      {(exam, query) => <Exam exam={exam} notice={<StaleNotice query={query} />} />}
    </RecordPage>
  );
}

function Exam({ exam, notice }: { exam: ExamView; notice: ReactNode }): ReactNode {
  const {
    id,
    status,
    started_at,
    agents,
    positions,
    seed,
    bank,
    fresh,
    voided,
    answered,
    total,
    comparison,
  } = exam;
  const facts = [
    `${comparison ? 'at most ' : ''}${counted(positions, 'position')}`,
    `seed ${seed}`,
    `bank ${bank}`,
    fresh && 'asked afresh',
  ];
  const actions = (
    <RunActions kind="exam" run={exam} wording={EXAM_WORDING}>
      {status === 'finished' && !voided && !comparison && <AddAgentLink exam={exam} />}
      <ExportMenu filters={{ exam: id }}>
        <PaperDownloads name="Scores" tableIn={(format) => examPaperTable(format, exam)} />
      </ExportMenu>
      <ManifestLink kind="exam" id={id} />
      <VoidButton id={id} kind="exam" voided={voided} />
    </RunActions>
  );
  return (
    <Page
      title={titleOf(exam)}
      summary={<Byline since={started_at} facts={facts} status={status} />}
      actions={actions}
    >
      {notice}
      {voided && (
        <Notice tone="warn">This exam is void. Its answers stay in history, and are never reused.</Notice>
      )}
      <RunWarnings run={exam} />
      {comparison && <VerdictCard comparison={{ ...comparison, agents }} isOver={hasEnded(exam)} />}
      <RunProgress run={exam} name="Answers" done={answered} total={total} stopsEarly={Boolean(comparison)} />
      <ScorePanels exam={exam} />
      {answered > 0 && <PositionsPanel exam={exam} />}
    </Page>
  );
}

/** Opens the form with this exam's agents and positions, so that only an agent that is added there is paid for. */
function AddAgentLink({ exam: { agents, positions, seed, bank } }: { exam: ExamView }): ReactNode {
  return (
    <ButtonLink
      to="/exams"
      search={{ agents: agents.join(','), positions: String(positions), seed: String(seed), bank }}
      activeOptions={{ exact: true }}
      title="Asks another agent the same positions, and reuses these agents' answers"
    >
      Add an agent
    </ButtonLink>
  );
}
