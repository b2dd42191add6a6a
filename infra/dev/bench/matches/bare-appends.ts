/** The baseline for matches: the plain NATS client appends to a file stream that nobody reads. */
import { randomUUID } from 'node:crypto';
import { connect, StorageType } from 'nats';

const STREAM = 'BARE';

export interface Appends {
  /** How many writers append at once, each to a subject of its own. */
  writers: number;
  eachAppends: number;
  bytes: number;
}

/** Times acknowledged appends, each with an expected sequence as in a match. Returns the total time, and each append's. */
export async function timeBareAppends(
  natsUrl: string,
  { writers, eachAppends, bytes }: Appends,
): Promise<{ seconds: number; eachMs: number[] }> {
  const { host, username, password } = new URL(natsUrl);
  const nats = await connect({ servers: host, user: username, pass: password, noAsyncTraces: true });
  try {
    const { streams } = await nats.jetstreamManager();
    await streams.add({ name: STREAM, subjects: ['bare.*'], storage: StorageType.File });
    const jetstream = nats.jetstream();
    const event = Buffer.alloc(bytes, 'x');
    const eachMs: number[] = [];
    const write = async (): Promise<void> => {
      const subject = `bare.${randomUUID()}`;
      for (let count = 0, seq = 0; count < eachAppends; count++) {
        const sentAt = performance.now();
        ({ seq } = await jetstream.publish(subject, event, { expect: { lastSubjectSequence: seq } }));
        eachMs.push(performance.now() - sentAt);
      }
    };
    const began = performance.now();
    await Promise.all(Array.from({ length: writers }, write));
    const seconds = (performance.now() - began) / 1000;
    await streams.delete(STREAM);
    return { seconds, eachMs };
  } finally {
    await nats.close();
  }
}
