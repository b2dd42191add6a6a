import { expect, test } from 'vitest';
import { control, type Playback, type PlaybackAction } from './playback.ts';

const LAST_PLY = 5;
const at = (ply: number, mode: Playback['mode']) => ({ ply, mode });

test.each<[string, Playback, PlaybackAction, Playback]>([
  ['following shows one disc a tick', at(0, 'following'), { type: 'tick' }, at(1, 'following')],
  ['following waits at the latest move', at(5, 'following'), { type: 'tick' }, at(5, 'following')],
  ['a late tick leaves a pause alone', at(2, 'paused'), { type: 'tick' }, at(2, 'paused')],
  ['a replay that ends follows again', at(4, 'replaying'), { type: 'tick' }, at(5, 'following')],
  ['stepping back pauses', at(5, 'following'), { type: 'step', by: -1 }, at(4, 'paused')],
  ['nothing comes before the empty board', at(0, 'paused'), { type: 'step', by: -1 }, at(0, 'paused')],
  ['seeking past the end follows', at(1, 'paused'), { type: 'seek', ply: 42 }, at(5, 'following')],
  ['pause holds a catch-up', at(2, 'following'), { type: 'toggle' }, at(2, 'paused')],
  ['play moves on at once', at(2, 'paused'), { type: 'toggle' }, at(3, 'replaying')],
  ['play at the end starts over', at(5, 'following'), { type: 'toggle' }, at(0, 'replaying')],
])('%s', (_, before, action, after) => {
  expect(control(before, action, LAST_PLY)).toEqual(after);
});
