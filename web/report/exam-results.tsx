import { useParams } from '@tanstack/react-router';
import { groupBy } from 'es-toolkit';
import { type ReactNode, useState } from 'react';
import { counted, type ExamView, hasEnded } from '#contracts';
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

function methodOf({ bank, seed, positions, comparison, results }: ExamView): string {
  const reused = results.reduce((sum, result) => sum + result.reused, 0);
  return [
    `The seed ${seed} drew ${comparison ? 'at most ' : ''}${counted(positions, 'Connect Four position')} from version ${bank} of Agora's bank, the same for every agent.`,
    "An answer is right if it keeps the position's value, by an exact solver. A level is the look-ahead that the answer needs.",
    'A score is the share of right answers, rescaled so that 0 is chance and 100 is perfect, with a 95% interval.',
    "An illegal, unreadable, late or crashed answer counts as wrong. After a provider's failure, the position was asked again.",
    comparison &&
      'The verdict comes from a sequential test, whose interval stays valid however early it stops.',
    reused > 0 && `Earlier exams of the same configurations supplied ${counted(reused, 'answer')}.`,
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
