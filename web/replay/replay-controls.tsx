import type { ReactNode } from 'react';
import { IconButton, type IconName } from '../ui/icon.tsx';
import type { PlaybackAction } from './playback.ts';
import type { PlaybackHandle } from './use-playback.ts';

export function ReplayControls({ playback }: { playback: PlaybackHandle }): ReactNode {
  const { ply, lastPly, advancing, dispatch } = playback;
  const control = (icon: IconName, label: string, action: PlaybackAction, className?: string): ReactNode => (
    <IconButton icon={icon} label={label} className={className} onClick={() => dispatch(action)} />
  );
  const [icon, label] = advancing
    ? (['pause', 'Pause (Space)'] as const)
    : (['play', 'Play (Space)'] as const);
  return (
    <div className="flex flex-wrap items-center justify-center gap-x-3 gap-y-1">
      <div className="flex">
        {control('first', 'First position (Home)', { type: 'seek', ply: 0 })}
        {control('previous', 'Previous move (←)', { type: 'step', by: -1 })}
        {control(icon, label, { type: 'toggle' }, 'bg-sunken text-ink')}
        {control('next', 'Next move (→)', { type: 'step', by: 1 })}
        {control('last', 'Last position (End)', { type: 'seek', ply: lastPly })}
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
