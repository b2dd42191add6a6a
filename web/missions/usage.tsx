import type { ReactNode } from 'react';
import { costOfSpending, costText, type MissionSummary, type Spending, tokenParts } from '#contracts';
import { CapMeter, Figure } from '../ui/figure.tsx';
import { counted, formatCount, formatTotal } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { Remedy } from './roles.tsx';
import { formatCompact } from './wording.ts';

/** The spend of a mission, or of one of its agents. */
export function formatMissionSpend(mission: MissionSummary, account: Spending = mission): string {
  return costText(costOfSpending(account, mission), formatTotal);
}

export function Usage({ mission }: { mission: MissionSummary }): ReactNode {
  const { limits, spentUsd, tokensUsed, agentCount, turnsUsed, modelCalls, caveats } = mission;
  const parts = tokenParts(mission);
  return (
    <section
      aria-label="Usage"
      className="card grid grid-cols-2 gap-px overflow-hidden bg-line lg:grid-cols-4"
    >
      <Figure
        name="Spend"
        value={formatMissionSpend(mission)}
        note={`Budget of ${formatTotal(limits.maxBudgetUsd)}`}
      >
        <CapMeter label="Spend against the budget" value={spentUsd} cap={limits.maxBudgetUsd} />
      </Figure>
      <Figure
        name="Tokens"
        value={formatCount(tokensUsed)}
        note={`Limit of ${formatCompact(limits.maxTokens)}`}
      >
        <CapMeter label="Tokens against their limit" value={tokensUsed} cap={limits.maxTokens} />
      </Figure>
      <Figure
        name="Agents"
        value={formatCount(agentCount)}
        note={`Limit of ${formatCount(limits.maxAgents)}`}
      >
        <CapMeter label="Agents against their limit" value={agentCount} cap={limits.maxAgents} />
      </Figure>
      <Figure
        name="Turns"
        value={formatCount(turnsUsed)}
        note={`Limit of ${formatCount(limits.maxTurns)} · ${counted(modelCalls, 'call')}`}
      >
        <CapMeter label="Turns against their limit" value={turnsUsed} cap={limits.maxTurns} />
      </Figure>
      {parts.length > 0 && (
        <p className="col-span-full bg-surface px-4 py-2.5 text-xs text-muted tabular-nums">
          The tokens include {parts.join(', ')}.
        </p>
      )}
      {caveats.map((caveat) => (
        <p key={caveat} className="col-span-full flex gap-2 bg-surface px-4 py-2.5 text-xs text-muted">
          <Icon name="alert" className="size-4 text-warn" />
          <span className="min-w-0 wrap-anywhere">
            <Remedy text={caveat} />
          </span>
        </p>
      ))}
    </section>
  );
}
