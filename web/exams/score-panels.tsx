import type { ReactNode } from 'react';
import { type ExamView, provisionalNoteOf } from '#contracts';
import { SavableFigure } from '../export/savable-figure.tsx';
import { Badge } from '../ui/badge.tsx';
import { Panel } from '../ui/page.tsx';
import { HeatMaps } from './heat-map.tsx';
import { PositionsLink } from './positions-panel.tsx';
import { ScoreTable } from './score-table.tsx';

const SCORE_NOTE =
  'A score of 0 is chance and 100 is perfect. The ranges are 95% intervals. A gap whose range includes 0 may be luck.';

/** An exam's scores and heat maps, for its page and for a report. */
export function ScorePanels({ exam }: { exam: ExamView }): ReactNode {
  const { voided, answered, seed, bank } = exam;
  const provisionalNote = provisionalNoteOf(exam)?.replace('† ', '');
  const provisional = provisionalNote && <Badge tone="warn">Provisional</Badge>;
  const source = [
    `Connect Four positions from Agora's bank ${bank}, drawn with the seed ${seed}.`,
    provisionalNote,
    voided && 'The exam is void.',
  ]
    .filter(Boolean)
    .join(' ');
  return (
    <>
      <Panel title="Scores" aside={provisional}>
        <SavableFigure title="Exam scores" caption={`${SCORE_NOTE} ${source}`}>
          <ScoreTable exam={exam} />
        </SavableFigure>
        <p className="border-t border-line px-4 py-2.5 text-xs text-muted">
          {SCORE_NOTE} {provisionalNote}
        </p>
      </Panel>
      {answered > 0 && (
        <Panel title="By level and theme">
          <SavableFigure title="Right answers by level and theme" caption={source}>
            <HeatMaps exam={exam} CellLink={PositionsLink} />
          </SavableFigure>
        </Panel>
      )}
    </>
  );
}
