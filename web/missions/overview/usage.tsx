import type { ReactNode } from 'react';
import { counted, type MissionSummary, tokenParts } from '#contracts';
import { CapMeter, Figure, FigureGrid } from '../../ui/figure.tsx';
import { formatCount, formatTotal } from '../../ui/format.ts';
import { Icon } from '../../ui/icon.tsx';
import { TextWithCode } from '../common/labels.tsx';
import { formatCompact, formatMissionSpend } from '../common/wording.ts';

export function Usage({ mission }: { mission: MissionSummary }): ReactNode {
  const { limits, spentUsd, tokensUsed, agentCount, turnsUsed, modelCalls, caveats } = mission;
  const parts = tokenParts(mission);
  const counts = [
    ['Tokens', tokensUsed, limits.maxTokens, formatCompact(limits.maxTokens)],
    ['Agents', agentCount, limits.maxAgents, formatCount(limits.maxAgents)],
    ['Turns', turnsUsed, limits.maxTurns, `${formatCount(limits.maxTurns)} · ${counted(modelCalls, 'call')}`],
  ] as const;
  return (
    <FigureGrid label="Usage">
      <Figure
        name="Spend"
        value={formatMissionSpend(mission)}
        note={`Budget of ${formatTotal(limits.maxBudgetUsd)}`}
      >
        <CapMeter label="Spend against the budget" value={spentUsd} cap={limits.maxBudgetUsd} />
      </Figure>
      {counts.map(([name, used, cap, limitText]) => (
        <Figure key={name} name={name} value={formatCount(used)} note={`Limit of ${limitText}`}>
          <CapMeter label={`${name} against their limit`} value={used} cap={cap} />
        </Figure>
      ))}
      {parts.length > 0 && (
        <p className="col-span-full bg-surface px-4 py-2.5 text-xs text-muted tabular-nums">
          The tokens include {parts.join(', ')}.
        </p>
      )}
      {caveats.map((caveat) => (
        <p key={caveat} className="col-span-full flex gap-2 bg-surface px-4 py-2.5 text-xs text-muted">
          <Icon name="alert" className="size-4 text-warn" />
          <span className="min-w-0 wrap-anywhere">
            <TextWithCode text={caveat} />
          </span>
        </p>
      ))}
    </FigureGrid>
  );
}
