import { type ReactNode, useEffect, useRef } from 'react';
import { counted, playerAt } from '#contracts';
import { moveErrorAt } from '../analysis/grades.ts';
import { MoveErrorMark } from '../analysis/move-error-mark.tsx';
import { Disc } from '../board/disc.tsx';
import type { GradedMatch } from '../client/analysis.ts';
import { rejectionsAt } from '../live/live-match.ts';
import type { ReplayProps } from '../replay/use-playback.ts';
import { formatDuration } from '../ui/format.ts';
import { Panel } from '../ui/page.tsx';

type MoveListProps = ReplayProps & { graded: GradedMatch | null };

export function MoveList({ isSeated, ...props }: MoveListProps & { isSeated: boolean }): ReactNode {
  const { match, playback } = props;
  const moves = match.moves.slice(0, playback.revealedPly);
  const hint = (
    <span className="caption max-md:hidden">
      {isSeated && playback.mode === 'following' ? 'Pick a move to look back' : '← → to step, Space to play'}
    </span>
  );
  return (
    <Panel title="Moves" aside={hint}>
      <div className="relative h-44 overflow-y-auto p-2">
        {moves.length === 0 && (
          <p className="grid h-full place-items-center text-muted">No moves have been made.</p>
        )}
        <ol className="grid grid-cols-2 gap-x-2">
          {[...moves.keys()].map((ply) => (
            <Move key={ply} {...props} ply={ply} />
          ))}
        </ol>
      </div>
    </Panel>
  );
}

function Move({ match, playback, graded, ply }: MoveListProps & { ply: number }): ReactNode {
  const item = useRef<HTMLLIElement>(null);
  const isCurrent = playback.ply === ply + 1;
  const latencyMs = match.latencyMsByPly[ply];
  const rejected = rejectionsAt(match, ply).length;
  const moveError = moveErrorAt(graded, ply);
  useEffect(() => {
    if (isCurrent && item.current) reveal(item.current);
  }, [isCurrent]);
  return (
    <li ref={item}>
      <button
        type="button"
        aria-current={isCurrent ? 'step' : undefined}
        // One tab stop for the whole list; the arrow keys move within it.
        tabIndex={ply + 1 === Math.max(playback.ply, 1) ? 0 : -1}
        onClick={() => playback.dispatch({ type: 'seek', ply: ply + 1 })}
        className={`flex h-8 w-full items-center gap-2 whitespace-nowrap rounded-md px-2 tabular-nums -outline-offset-2 ${isCurrent ? 'bg-accent/15' : 'hover:bg-sunken'}`}
      >
        <span className="w-4 shrink-0 text-right text-xs text-muted">{ply + 1}</span>
        <Disc player={playerAt(ply)} />
        <span className="font-medium">
          <span className="font-normal text-muted max-lg:sr-only">column </span>
          {match.moves[ply]}
        </span>
        {rejected > 0 && (
          <span
            role="img"
            aria-label={counted(rejected, 'rejected attempt')}
            title={counted(rejected, 'rejected attempt')}
            className="font-bold text-warn"
          >
            {'!'.repeat(Math.min(rejected, 3))}
          </span>
        )}
        {moveError && <MoveErrorMark moveError={moveError} />}
        <span className="ml-auto truncate text-xs text-muted">
          {ply < match.opening.length ? 'opening' : latencyMs !== undefined && formatDuration(latencyMs)}
        </span>
      </button>
    </li>
  );
}

/** Centres the item in its list (`scrollIntoView` would scroll the page too). If the list has the focus, the item takes it. */
function reveal(item: HTMLElement): void {
  const list = item.offsetParent;
  if (!list) return;
  list.scrollTop = item.offsetTop - (list.clientHeight - item.clientHeight) / 2;
  if (list.contains(document.activeElement)) item.querySelector('button')?.focus({ preventScroll: true });
}
