import { type ReactNode, useEffect, useState } from 'react';
import type { Thinking } from '../live/live-match.ts';
import { formatClock } from '../ui/format.ts';

const TICK_MS = 250;

/** Counts up, since the forfeit clock starts only when a runner takes the move, and no event says when. */
export function ThinkingClock({ thinking }: { thinking: Thinking }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <span role="timer" className="tabular-nums">
      {formatClock(now - Date.parse(thinking.since))}
    </span>
  );
}
