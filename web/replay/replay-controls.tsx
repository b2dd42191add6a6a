import type { ReactNode } from 'react';
import { IconButton } from '../ui/icon.tsx';
import type { PlaybackHandle } from './use-playback.ts';

export function ReplayControls({ playback }: { playback: PlaybackHandle }): ReactNode {
  const { ply, lastPly, advancing, dispatch } = playback;
  return (
    <div className="flex flex-wrap items-center justify-center gap-x-3 gap-y-1">
      <div className="flex">
        <IconButton
          icon="first"
          label="First position (Home)"
          onClick={() => dispatch({ type: 'seek', ply: 0 })}
        />
        <IconButton
          icon="previous"
          label="Previous move (←)"
          onClick={() => dispatch({ type: 'step', by: -1 })}
        />
        <IconButton
          icon={advancing ? 'pause' : 'play'}
          label={advancing ? 'Pause (Space)' : 'Play (Space)'}
          onClick={() => dispatch({ type: 'toggle' })}
          className="bg-sunken text-ink"
        />
        <IconButton icon="next" label="Next move (→)" onClick={() => dispatch({ type: 'step', by: 1 })} />
        <IconButton
          icon="last"
          label="Last position (End)"
          onClick={() => dispatch({ type: 'seek', ply: lastPly })}
        />
      </div>
      <div className="flex flex-1 basis-48 items-center gap-2">
        <input
          type="range"
          aria-label="Position"
          aria-valuetext={`Move ${ply} of ${lastPly}`}
          max={lastPly}
          value={ply}
          onChange={(event) => dispatch({ type: 'seek', ply: event.target.valueAsNumber })}
          className="h-8 min-w-0 flex-1 cursor-pointer accent-accent"
        />
        <span aria-hidden className="caption w-12 text-right whitespace-nowrap tabular-nums">
          {ply} / {lastPly}
        </span>
      </div>
    </div>
  );
}
