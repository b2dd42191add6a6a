import type { ReactNode } from 'react';
import { counted, type TournamentView, usdText } from '#contracts';
import { CapMeter, Figure, FigureGrid, Meter } from '../ui/figure.tsx';
import { formatCount, formatDate, formatDuration, formatTotal } from '../ui/format.ts';
import { formatRoughly, formatSpend } from './wording.ts';

export function Progress({ tournament }: { tournament: TournamentView }): ReactNode {
  const { played, total, given_up, spend, counted_cost_usd, max_cost_usd, max_calls } = tournament;
  const estimatedUsd = tournament.estimated_total_cost_usd;
  const costNotes = [
    max_cost_usd === null ? 'No cap' : `Cap of ${formatTotal(max_cost_usd)}`,
    estimatedUsd && `Estimated total ${usdText(estimatedUsd)}`,
    spend.unpriced_calls > 0 && `${counted(spend.unpriced_calls, 'call')} of unknown cost`,
  ];
  return (
    <FigureGrid label="Progress">
      <Figure
        name="Games"
        value={`${formatCount(played)} of ${formatCount(total)}`}
        note={
          given_up > 0
            ? `${formatCount(given_up)} given up after retries`
            : `${Math.floor((100 * played) / total)}% played`
        }
      >
        <Meter label="Games played" value={played + given_up} max={total} />
      </Figure>
      <Time tournament={tournament} />
      <Figure name="Cost" value={formatSpend(spend)} note={costNotes.filter(Boolean).join(' · ')}>
        <CapMeter label="Cost against its cap" value={counted_cost_usd} cap={max_cost_usd} />
      </Figure>
      <Figure
        name="Calls"
        value={formatCount(spend.calls)}
        note={max_calls === null ? 'No cap' : `Cap of ${formatCount(max_calls)}`}
      >
        <CapMeter label="Calls against their cap" value={spend.calls} cap={max_calls} />
      </Figure>
    </FigureGrid>
  );
}

function Time({ tournament }: { tournament: TournamentView }): ReactNode {
  const { status, started_at, ended_at, time_left_ms } = tournament;
  if (ended_at) {
    const took = formatDuration(Date.parse(ended_at) - Date.parse(started_at));
    return <Figure name="Took" value={took} note={`Ended ${formatDate(ended_at)}`} />;
  }
  const pace = status === 'paused' ? 'Once it is resumed' : 'At the pace so far';
  return (
    <Figure
      name="Time left"
      value={formatRoughly(time_left_ms)}
      note={time_left_ms === null ? 'Until each agent has a result' : pace}
    />
  );
}
