import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import {
  counted,
  type Estimate,
  estimatedCostOf,
  isEstimateOverCap,
  OWN_TABLE_NOTE,
  type Result,
  type ResumeRequest,
} from '#contracts';
import type { RunKind } from '../client/runs.ts';
import { Facts } from '../ui/facts.tsx';
import { formatCount, formatRoughly, formatSpend, formatTotal } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';

interface EstimateViewProps {
  kind: RunKind;
  request: Result<ResumeRequest>;
  query: UseQueryResult<Estimate>;
  isCurrent: boolean;
}

export function EstimateView({ kind, request, query, isCurrent }: EstimateViewProps): ReactNode {
  if (request.ok && query.error) return <Notice tone="bad">{query.error.message}</Notice>;
  return (
    <section aria-label="Estimate" aria-live="polite" className="rounded-lg bg-sunken p-3">
      {request.ok && query.data ? (
        <div aria-busy={!isCurrent} className="space-y-3 motion-safe:transition-opacity aria-busy:opacity-50">
          <Figures kind={kind} estimate={query.data} request={request.value} />
        </div>
      ) : (
        <p className="text-muted">{request.ok ? 'Estimating…' : request.problem.detail}</p>
      )}
    </section>
  );
}

interface FiguresProps {
  kind: RunKind;
  estimate: Estimate;
  request: ResumeRequest;
}

function Figures({ kind, estimate, request }: FiguresProps): ReactNode {
  const { matches, calls, duration_ms, agents, sized } = estimate;
  const cost = estimatedCostOf(estimate);
  const figures = {
    Matches: matches > 0 && formatCount(matches),
    Calls: formatCount(calls),
    Cost: formatSpend(cost),
    Time: formatRoughly(duration_ms),
  };
  return (
    <>
      <Facts facts={figures} look="bold" className="flex flex-wrap justify-between gap-x-4 gap-y-2" />
      <ul className="space-y-1.5 border-t border-edge/60 pt-3 text-xs">
        {agents.map((row) => (
          <li key={row.agent} className="flex justify-between gap-3">
            <span className="min-w-0 text-muted wrap-anywhere">
              <span className="font-semibold text-ink">{row.agent}</span> · {row.basis}
            </span>
            <span className="shrink-0 text-right tabular-nums">
              {row.calls > 0 && <span className="text-muted">{formatCount(row.calls)} calls · </span>}
              {formatTotal(row.cost_usd)}
            </span>
          </li>
        ))}
      </ul>
      {sized && (
        <p className="text-xs font-medium">
          Sized to {sized.pairs ? counted(sized.pairs, 'pair') : counted(sized.positions ?? 0, 'position')},
          with a cap of {formatTotal(sized.max_cost_usd)}.
        </p>
      )}
      {estimate.own_table_only && <p className="text-xs text-muted">{OWN_TABLE_NOTE}</p>}
      {kind === 'comparison' && (
        <p className="text-xs text-muted">
          This is the most that it takes. It stops as soon as it has a verdict.
        </p>
      )}
      {isEstimateOverCap(estimate, request) && (
        <p className="text-xs font-medium text-warn">
          The {kind} {kind === 'comparison' ? 'may' : 'would probably'} reach its cap and pause before the
          end.
        </p>
      )}
    </>
  );
}
