import { range } from 'es-toolkit';
import type { ReactNode } from 'react';
import { counted, type ExamResult, type ExamView, provisionalNoteOf } from '#contracts';
import { formatDifference, formatRange, formatScore } from '../runs/wording.ts';
import { formatCount, formatSpend, formatTokens } from '../ui/format.ts';
import { IntervalAxis, IntervalBar, type Scale } from '../ui/interval-bar.tsx';
import { formatRate } from './wording.ts';

const TICK_POINTS = 25;
const PINNED = 'sticky left-0 z-1 bg-surface';
const CELLS = '*:px-2.5 *:first:pl-4 *:last:pr-4';

/** The axis runs from chance to perfect, and reaches below chance only as far as an interval does. */
function scoreScale(results: readonly ExamResult[]): Scale {
  const start = Math.min(0, ...results.map(({ low }) => low ?? 0));
  return {
    ticks: range(Math.ceil(start / TICK_POINTS), 100 / TICK_POINTS + 1).map((step) => step * TICK_POINTS),
    at: (score) => (score - start) / (100 - start),
  };
}

/** Each agent's score with its interval, its faults and its cost. It fetches nothing and needs no router. */
export function ScoreTable({ exam }: { exam: ExamView }): ReactNode {
  const scale = scoreScale(exam.results);
  const isProvisional = provisionalNoteOf(exam) !== null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the table scrolls sideways on a phone, which a keyboard can do only with the focus
    <div tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label="Scores" className="data-table whitespace-nowrap tabular-nums *:text-right">
        <thead>
          <tr className={CELLS}>
            <th className={`${PINNED} w-px text-left`}>Agent</th>
            <th className="w-px">Score</th>
            <th className="relative min-w-40">
              <span className="sr-only">95% interval</span>
              <IntervalAxis scale={scale} format={formatScore} />
            </th>
            <th className="w-px" title="Its lead over the next agent, on the positions that both answered">
              Gap to next
            </th>
            <th className="w-px">Right</th>
            <th className="w-px" title="Answers that named a full column">
              Illegal
            </th>
            <th className="w-px" title="Replies that did not clearly name a column">
              Unreadable
            </th>
            <th className="w-px">Tokens</th>
            <th className="w-px">Cost</th>
          </tr>
        </thead>
        <tbody>
          {exam.results.map((result) => (
            <Row key={result.agent} result={result} scale={scale} isProvisional={isProvisional} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface RowProps {
  result: ExamResult;
  scale: Scale;
  isProvisional: boolean;
}

function Row({ result, scale, isProvisional }: RowProps): ReactNode {
  const { agent, models, score, low, high, gap_to_next: gap, reused, tokens } = result;
  const interval = low === null || high === null ? null : { low, high };
  return (
    <tr className={`${CELLS} *:py-2.5`}>
      <th scope="row" className={`${PINNED} text-left`}>
        <div title={agent} className="max-w-28 min-w-18 sm:max-w-56 sm:min-w-28">
          <span className="block truncate font-semibold">{agent}</span>
          <Note className="truncate font-normal">{models.join(', ')}</Note>
          <Note className="font-normal whitespace-normal text-warn">{warningsOf(result)}</Note>
        </div>
      </th>
      <td>
        <span className="text-base/5 font-semibold">{score === null ? '–' : formatScore(score)}</span>
        <span aria-hidden>
          <Note>{interval && formatRange(interval)}</Note>
        </span>
      </td>
      <td className="relative">
        {score !== null && interval && (
          <>
            <span className="sr-only">{formatRange(interval)}</span>
            <IntervalBar value={score} interval={interval} isProvisional={isProvisional} scale={scale} />
          </>
        )}
      </td>
      <td>
        {gap ? formatDifference(gap.difference) : '–'}
        <Note>{gap && formatRange(gap, formatDifference)}</Note>
      </td>
      <td>
        {formatCount(result.right)} <span className="text-muted">/ {formatCount(result.answered)}</span>
        <Note>{reused > 0 && `${formatCount(reused)} reused`}</Note>
      </td>
      <td>{formatRate(result.illegal_rate)}</td>
      <td>{formatRate(result.unreadable_rate)}</td>
      <td title={formatTokens(tokens)}>
        {tokens ? `${formatCount(tokens.output)} out` : '–'}
        <Note>{tokens && `${formatCount(tokens.input)} in`}</Note>
      </td>
      <td>
        {formatSpend(result.spend)}
        <Note>
          {result.answers_spend.known_cost_usd > result.spend.known_cost_usd &&
            `${formatSpend(result.answers_spend)} with reused`}
        </Note>
      </td>
    </tr>
  );
}

function Note({ className = '', children }: { className?: string; children: ReactNode }): ReactNode {
  return children && <span className={`block text-xs text-muted ${className}`}>{children}</span>;
}

/** What a reader must know about a score, and no column shows. */
function warningsOf({ mixed_models, outcomes: { crashed, timeout, cut_off } }: ExamResult): string {
  return [
    mixed_models && 'several models answered',
    crashed > 0 && `${formatCount(crashed)} crashed`,
    timeout > 0 && counted(timeout, 'timeout'),
    cut_off > 0 && `${formatCount(cut_off)} cut off`,
  ]
    .filter(Boolean)
    .join(', ');
}
