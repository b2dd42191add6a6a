import { type Check, unless } from './check.ts';

export const poisonUnreported: Check = ({ journal, stores }) =>
  journal.poison.flatMap(({ stream, subject, seq, reporters }) =>
    (seq === null ? [] : reporters).flatMap((reporter) =>
      unless(
        stores.deadLetters.some(
          (each) => each.stream === stream && each.seq === seq && each.consumer === reporter,
        ),
        `${reporter} has no dead letter for the poison at ${seq} of ${stream} (${subject})`,
      ),
    ),
  );

/** Checks that the poison messages, and no others, became dead letters. An outage must never cause a dead letter. */
export const onlyPoisonIsDeadLettered: Check = (evidence) => [
  ...poisonUnreported(evidence),
  ...evidence.stores.deadLetters.flatMap(({ id, subject, reason, error }) =>
    unless(
      evidence.journal.poison.some((each) => each.subject === subject && each.reason === reason),
      `${id} was not poison, but became a dead letter: ${error}`,
    ),
  ),
];
