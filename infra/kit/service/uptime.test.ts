import { expect, test } from 'vitest';
import { intervalAfter, type UptimeInterval } from './uptime.ts';

test.each([
  ['goes on while every probe finds it so', { 1: true, 2: true, 9: true }, { isUp: true, since: 1000 }],
  ['begins anew after an outage', { 1: true, 2: false, 3: true, 4: true }, { isUp: true, since: 3000 }],
  ['of an outage is counted from its start', { 1: true, 2: false, 3: false }, { isUp: false, since: 2000 }],
  ['begins anew after a sleep', { 1: true, 3600: true }, { isUp: true, since: 3_600_000 }],
])('an interval %s', (_, looks, expected) => {
  const interval = Object.entries(looks).reduce<UptimeInterval>(
    (before, [seconds, isUp]) => intervalAfter(before, isUp, Number(seconds) * 1000),
    { isUp: false, since: 0, seenAt: 0 },
  );
  expect(interval).toMatchObject(expected);
});
