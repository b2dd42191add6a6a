import { expect, test } from 'vitest';
import type { Announcement } from '#contracts';
import { Absences } from './absences.ts';

const ada = { id: 'ada', config_id: 'a' };
const serving = [{ agents: [], retired: [ada], changed_at: '' } as unknown as Announcement];

function goneAfter(looks: [seconds: number, roster: Announcement[]][]) {
  const absences = new Absences(100_000);
  return looks
    .map(([seconds, roster]) => {
      absences.observe(roster, seconds * 1000);
      return absences.whoPlaysFor(ada, seconds * 1000) === null;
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

test('a version that is gone is replaced by the current one, but not at once', () => {
  const edited = [
    { agents: [{ id: 'ada', config_id: 'b', problem: null }], retired: [] } as unknown as Announcement,
  ];
  const absences = new Absences(100_000);
  const playing = [0, 29_000, 30_000].map((now) => {
    absences.observe(edited, now);
    return absences.whoPlaysFor(ada, now)?.config_id;
  });
  expect(playing).toEqual(['a', 'a', 'b']);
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
