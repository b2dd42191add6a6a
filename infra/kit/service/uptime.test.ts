import { expect, test } from 'vitest';
import { intervalAfter, type UptimeInterval } from './uptime.ts';

test.each([
  ['goes on while every look finds it so', { 1: true, 2: true, 9: true }, { isOpen: true, since: 1000 }],
  ['begins anew after an outage', { 1: true, 2: false, 3: true, 4: true }, { isOpen: true, since: 3000 }],
  ['of an outage is counted from its start', { 1: true, 2: false, 3: false }, { isOpen: false, since: 2000 }],
  ['begins anew after a sleep', { 1: true, 3600: true }, { isOpen: true, since: 3_600_000 }],
])('a spell %s', (_, looks, expected) => {
  const spell = Object.entries(looks).reduce<UptimeInterval>(
    (before, [seconds, isOpen]) => intervalAfter(before, isOpen, Number(seconds) * 1000),
    { isOpen: false, since: 0, seenAt: 0 },
  );
  expect(spell).toMatchObject(expected);
});
