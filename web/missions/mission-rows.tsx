import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { counted, hasMissionEnded, type MissionSummary } from '#contracts';
import { Badge } from '../ui/badge.tsx';
import { CapMeter } from '../ui/figure.tsx';
import { formatDate, formatTotal } from '../ui/format.ts';
import { Rows } from '../ui/rows.tsx';
import { StatusBadge } from '../ui/status-badge.tsx';
import { formatMissionSpend, rewordLimits } from './common/wording.ts';

export function MissionRows({ missions }: { missions: MissionSummary[] }): ReactNode {
  return <Rows items={missions} keyOf={({ missionId }) => missionId} renderRow={missionRow} />;
}

function missionRow(mission: MissionSummary): ReactNode {
  const { missionId, title, status, pause, questions, limits, spentUsd, createdAt } = mission;
  const isOpen = !hasMissionEnded(status);
  const facts = [
    `Spend ${formatMissionSpend(mission)}`,
    `budget ${formatTotal(limits.maxBudgetUsd)}`,
    counted(mission.agentCount, 'agent'),
  ];
  return (
    <Link
      to="/missions/$id"
      params={{ id: missionId }}
      className="block space-y-2 px-4 py-3 -outline-offset-2 hover:bg-sunken"
    >
      <div className="flex items-start justify-between gap-3">
        <span className="line-clamp-2 font-semibold wrap-anywhere">{title}</span>
        <StatusBadge status={status} />
      </div>
      {isOpen && questions.length > 0 && (
        <p className="flex items-center gap-2">
          <Badge tone="accent">{counted(questions.length, 'question')}</Badge>
          <span className="truncate text-muted">{questions[0]?.question}</span>
        </p>
      )}
      {pause && <p className="line-clamp-2 text-muted wrap-anywhere">{rewordLimits(pause.detail)}</p>}
      {isOpen && <CapMeter label="Spend against the budget" value={spentUsd} cap={limits.maxBudgetUsd} />}
      <p className="flex flex-wrap justify-between gap-x-4 text-xs text-muted tabular-nums">
        <span>{facts.join(' · ')}</span>
        <time dateTime={createdAt}>{formatDate(createdAt)}</time>
      </p>
    </Link>
  );
}
