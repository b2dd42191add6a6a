import { expect, test } from 'vitest';
import type { Announcement } from '#contracts';
import { Absences } from './absences.ts';

const ada = { id: 'ada', config_id: 'a' };
const serving = [{ agents: [], retired: [ada] } as unknown as Announcement];

function goneAfter(looks: [seconds: number, roster: Announcement[]][]) {
  const absences = new Absences(100_000);
  return looks
    .map(([seconds, roster]) => {
      absences.observe(roster, seconds * 1000);
      return absences.isGone(ada, seconds * 1000);
    })
    .at(-1);
}

test('an agent is gone once it has been missing for the whole limit', () => {
  expect(
    goneAfter([
      [0, []],
      [50, []],
      [99, []],
    ]),
  ).toBe(false);
  expect(
    goneAfter([
      [0, []],
      [50, []],
      [100, []],
    ]),
  ).toBe(true);
});

test('a return starts the count anew', () => {
  expect(
    goneAfter([
      [0, []],
      [50, serving],
      [100, []],
    ]),
  ).toBe(false);
});

test('a night in which the whole machine slept does not count', () => {
  expect(
    goneAfter([
      [0, []],
      [30_000, []],
    ]),
  ).toBe(false);
});
