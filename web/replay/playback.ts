/** Which position of a match is shown. `ply` is the number of discs on the board. */
export interface Playback {
  ply: number;
  /** In `following` mode, the replay advances one move at a time to the latest move, and then waits for the next. */
  mode: 'following' | 'replaying' | 'paused';
}

export type PlaybackAction =
  { type: 'seek'; ply: number } | { type: 'step'; by: 1 | -1 } | { type: 'toggle' } | { type: 'tick' };

export function isAdvancing({ ply, mode }: Playback, lastPly: number): boolean {
  return mode !== 'paused' && ply < lastPly;
}

export function control(playback: Playback, action: PlaybackAction, lastPly: number): Playback {
  const goTo = (ply: number, mode: Playback['mode']): Playback =>
    ply >= lastPly ? { ply: lastPly, mode: 'following' } : { ply: Math.max(ply, 0), mode };
  switch (action.type) {
    case 'seek':
      return goTo(action.ply, 'paused');
    case 'step':
      return goTo(playback.ply + action.by, 'paused');
    case 'tick':
      return isAdvancing(playback, lastPly) ? goTo(playback.ply + 1, playback.mode) : playback;
    case 'toggle':
      if (isAdvancing(playback, lastPly)) return goTo(playback.ply, 'paused');
      return goTo(playback.ply < lastPly ? playback.ply + 1 : 0, 'replaying');
  }
}
