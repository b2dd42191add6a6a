import type { ReactNode } from 'react';
import type { Thinking } from '../live/live-match.ts';
import { formatClock } from '../ui/format.ts';
import { useNow } from '../ui/hooks.ts';

const TICK_MS = 250;
const LOW_TIME_MS = 20_000;

/** Shows how long an agent has been thinking. It cannot count down, as no event reports when the agent's timeout starts. */
export function ThinkingClock({ thinking }: { thinking: Thinking }): ReactNode {
  return (
    <span role="timer" className="tabular-nums">
      {formatClock(useNow(TICK_MS) - Date.parse(thinking.since))}
    </span>
  );
}

/** Shows the time that a human has left. It can count down, because a human's timeout starts as soon as it is their turn. */
export function TimeLeft({ thinking: { since, timeout_ms } }: { thinking: Thinking }): ReactNode {
  const leftMs = Math.min(Date.parse(since) + timeout_ms - useNow(TICK_MS), timeout_ms);
  return (
    <span role="timer" className={`tabular-nums ${leftMs < LOW_TIME_MS ? 'text-bad' : ''}`}>
      {formatClock(leftMs)} left
    </span>
  );
}
