import type { ReactNode } from 'react';
import type { Player } from '#contracts';

/** A disc centred on the origin. It shows the player's letter, so that players can be told apart without colour. */
export function DiscShape({ player }: { player: Player }): ReactNode {
  return player === 'X' ? (
    <>
      <circle r={42} className="fill-x" />
      <path d="M-14-14 14 14M14-14-14 14" strokeWidth={9} strokeLinecap="round" className="stroke-x-mark" />
    </>
  ) : (
    <>
      <circle r={42} className="fill-o" />
      <circle r={17} fill="none" strokeWidth={9} className="stroke-o-mark" />
    </>
  );
}

export function Disc({ player, className = 'size-4' }: { player: Player; className?: string }): ReactNode {
  return (
    <svg viewBox="-42 -42 84 84" role="img" aria-label={player} className={`shrink-0 ${className}`}>
      <DiscShape player={player} />
    </svg>
  );
}
