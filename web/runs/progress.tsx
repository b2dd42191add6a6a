import type { ReactNode } from 'react';
import { counted, type TournamentView, usdText } from '#contracts';
import { CapMeter, Figure, FigureGrid, Meter } from '../ui/figure.tsx';
import {
  formatCount,
  formatDate,
  formatDuration,
  formatRoughly,
  formatSpend,
  formatTotal,
} from '../ui/format.ts';

type Run = Pick<
  TournamentView,
  'status' | 'started_at' | 'ended_at' | 'spend' | 'max_cost_usd' | 'max_calls'
> &
  Partial<Pick<TournamentView, 'counted_cost_usd' | 'estimated_total_cost_usd' | 'time_left_ms'>>;

interface ProgressProps {
  run: Run;
  /** What the run counts, such as "Games". */
  name: string;
  done: number;
  total: number;
  /** Games that count towards the total, but will never have a result. */
  givenUp?: number;
  /** Whether the run is a comparison, for which `total` is only an upper limit. */
  stopsEarly?: boolean;
}

export function RunProgress({
  run,
  name,
  done,
  total,
  givenUp = 0,
  stopsEarly = false,
}: ProgressProps): ReactNode {
  const { spend, counted_cost_usd = spend.known_cost_usd, max_cost_usd, max_calls } = run;
  const estimatedUsd = run.estimated_total_cost_usd;
  const costNotes = [
    max_cost_usd === null ? 'No cap' : `Cap of ${formatTotal(max_cost_usd)}`,
    !stopsEarly && estimatedUsd && `Estimated total ${usdText(estimatedUsd)}`,
    spend.unpriced_calls > 0 && `${counted(spend.unpriced_calls, 'call')} of unknown cost`,
  ];
  return (
    <FigureGrid label="Progress">
      {stopsEarly ? (
        <Figure name={name} value={formatCount(done)} note={`Of at most ${formatCount(total)}`} />
      ) : (
        <Figure
          name={name}
          value={`${formatCount(done)} of ${formatCount(total)}`}
          note={
            givenUp > 0
              ? `${formatCount(givenUp)} given up after retries`
              : `${Math.floor((100 * done) / total)}% done`
          }
        >
          <Meter label={`${name} done`} value={done + givenUp} max={total} />
        </Figure>
      )}
      <Time run={run} stopsEarly={stopsEarly} />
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

function Time({ run, stopsEarly }: Pick<ProgressProps, 'run' | 'stopsEarly'>): ReactNode {
  const { status, started_at, ended_at, time_left_ms = null } = run;
  if (ended_at) {
    const took = formatDuration(Date.parse(ended_at) - Date.parse(started_at));
    return <Figure name="Took" value={took} note={`Ended ${formatDate(ended_at)}`} />;
  }
  if (stopsEarly) return <Figure name="Time left" value="unknown" note="It stops at its verdict" />;
  const pace = status === 'paused' ? 'Once it is resumed' : 'At the pace so far';
  return (
    <Figure
      name="Time left"
      value={formatRoughly(time_left_ms)}
      note={time_left_ms === null ? 'Until each agent has a result' : pace}
    />
  );
}
