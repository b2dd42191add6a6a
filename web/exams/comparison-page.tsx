import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { type ComparisonView, counted, examIdSchema, hasEnded } from '#contracts';
import { useComparison } from '../client/exams.ts';
import { VoidButton } from '../match/void-button.tsx';
import { RunProgress } from '../runs/progress.tsx';
import { ManifestLink, RunActions } from '../runs/run-actions.tsx';
import { VerdictCard } from '../runs/verdict.tsx';
import { RunWarnings } from '../runs/warnings.tsx';
import { Byline, RecordPage } from '../shell/record-page.tsx';
import { TextLink } from '../ui/links.tsx';
import { StaleNotice } from '../ui/loaded.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { EXAM_WORDING, unitOf } from './wording.ts';

export function ComparisonPage(): ReactNode {
  const id = examIdSchema.safeParse(useParams({ from: '/comparisons/$id' }).id).data;
  return (
    <RecordPage kind="Comparison" id={id} useRecord={useComparison}>
      {(comparison, query) => <Comparison comparison={comparison} notice={<StaleNotice query={query} />} />}
    </RecordPage>
  );
}

function Comparison({ comparison, notice }: { comparison: ComparisonView; notice: ReactNode }): ReactNode {
  const { id, status, started_at, method, agents, seed, voided, pairs, max_pairs, calls, crashes, spend } =
    comparison;
  const kind = method === 'games' ? 'tournament' : 'exam';
  const facts = [method === 'games' ? 'by games' : 'by exam', `seed ${seed}`];
  const actions = (
    <RunActions kind="comparison" run={comparison} wording={kind === 'exam' ? EXAM_WORDING : undefined}>
      <ManifestLink kind={kind} id={id} />
      <VoidButton id={id} kind={kind} voided={voided} />
    </RunActions>
  );
  return (
    <Page
      title={agents.join(' against ')}
      summary={<Byline since={started_at} facts={facts} status={status} />}
      actions={actions}
    >
      {notice}
      {voided && (
        <Notice tone="warn">This comparison is void. Its results are left out of every figure.</Notice>
      )}
      <RunWarnings run={comparison} />
      {crashes.map(
        (count, side) =>
          count > 0 && (
            <Notice key={agents[side]} tone="bad">
              {agents[side]} crashed {counted(count, 'time')}. Each crash counts against it.
            </Notice>
          ),
      )}
      <VerdictCard comparison={comparison} isOver={hasEnded(comparison)}>
        <p className="text-muted">
          The two agents were asked {counted(calls, 'time')}.
          {calls > spend.calls && ' Asking a built-in bot does not count as a call.'}
        </p>
        <p>
          {method === 'games' ? (
            <TextLink to="/tournaments/$id" params={{ id }}>
              See the games in its tournament
            </TextLink>
          ) : (
            <TextLink to="/exams/$id" params={{ id }} search={{ agent: agents[0], versus: agents[1] }}>
              See where they differ in its exam
            </TextLink>
          )}
        </p>
      </VerdictCard>
      <RunProgress run={comparison} name={unitOf(comparison)} done={pairs} total={max_pairs} stopsEarly />
    </Page>
  );
}
