import { expect, test } from 'vitest';
import { parseAckSubject } from './ack-subject.ts';

test.each([
  '$JS.ACK.MOVE_JOBS.ada.2.41.7.1700000000.0',
  '$JS.ACK._.hash.MOVE_JOBS.ada.2.41.7.1700000000.0',
  '$JS.ACK.hub.hash.MOVE_JOBS.ada.2.41.7.1700000000.0.later',
])('%s is the second delivery of message 41', (subject) => {
  expect(parseAckSubject(subject)).toEqual({ deliveries: 2, seq: 41 });
});
