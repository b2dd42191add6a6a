import { useParams } from '@tanstack/react-router';
import { groupBy } from 'es-toolkit';
import { type ReactNode, useState } from 'react';
import { counted, type ExamView, examMethodOf, hasEnded } from '#contracts';
import { PositionAnswers } from '../exams/position-answers.tsx';
import { PositionsPanel } from '../exams/positions-panel.tsx';
import { ScorePanels } from '../exams/score-panels.tsx';
import { titleOf } from '../exams/wording.ts';
import { RunProgress } from '../runs/progress.tsx';
import { VerdictCard } from '../runs/verdict.tsx';
import { RunWarnings } from '../runs/warnings.tsx';
import { TextButton } from '../ui/controls.tsx';
import { TextLink } from '../ui/links.tsx';
import { Page, Panel } from '../ui/page.tsx';
import { answers, report } from './records.ts';
import { NotInReport } from './report-shell.tsx';
import { RunSection } from './run-section.tsx';

const FIRST_POSITIONS = 3;
const MORE_POSITIONS = 50;

export function ExamResults({ exam }: { exam: ExamView }): ReactNode {
  const { agents, answered, total, comparison } = exam;
  return (
    <RunSection title={titleOf(exam)} run={exam}>
      <RunWarnings run={exam} />
      {comparison && <VerdictCard comparison={{ ...comparison, agents }} isOver={hasEnded(exam)} />}
      <RunProgress run={exam} name="Answers" done={answered} total={total} stopsEarly={Boolean(comparison)} />
      <ScorePanels exam={exam} />
      <Panel title="Method">
        <p className="p-4">{methodOf(exam)}</p>
      </Panel>
      <EveryAnswer exam={exam} />
    </RunSection>
  );
}

/** The caption of a published table, and what a report's other figures need besides. */
function methodOf(exam: ExamView): string {
  return [
    examMethodOf(exam),
    "An answer is right if it keeps the position's value. A level is the look-ahead that the answer needs.",
    "After a provider's failure, the position was asked again.",
    exam.comparison &&
      'The verdict comes from a sequential test, whose interval stays valid however early it stops.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The positions in their order, each with every agent's answer. */
function EveryAnswer({ exam: { id } }: { exam: ExamView }): ReactNode {
  const [shown, setShown] = useState(FIRST_POSITIONS);
  const given = answers.filter(({ exam_id }) => exam_id === id);
  const positions = Object.entries(groupBy(given, ({ number }) => number));
  const filter = (
    <span className="print:hidden">
      <TextLink to="/exams/$id" params={{ id }}>
        By agent, level or theme
      </TextLink>
    </span>
  );
  return (
    <Panel title="Positions" aside={filter}>
      <ul className="divide-y divide-line">
        {positions.slice(0, shown).map(([number, each]) => (
          <PositionAnswers key={number} answers={each} />
        ))}
      </ul>
      {shown < positions.length && (
        <p className="border-t border-line px-4 py-2.5 text-muted">
          The first {shown} of {counted(positions.length, 'position')}.{' '}
          <TextButton className="print:hidden" onClick={() => setShown(shown + MORE_POSITIONS)}>
            Show more
          </TextButton>
        </p>
      )}
    </Panel>
  );
}

/** An exam's positions with the dashboard's filters. A heat map's cells link here. */
export function PositionsPage(): ReactNode {
  const { id } = useParams({ from: '/exams/$id' });
  const exam = report.exams.find((each) => each.id === id);
  if (!exam) return <NotInReport />;
  return (
    <Page title={titleOf(exam)} summary={`Seed ${exam.seed}, bank ${exam.bank}.`}>
      <PositionsPanel exam={exam} />
    </Page>
  );
}
