import { z } from 'zod';
import { CHAT_RATE, worldViewSchema } from '#contracts';
import { quantile, rounded } from '../measure/figures.ts';
import { withStack } from '../measure/with-stack.ts';
import { withBareFanOut } from './baseline.ts';
import { chatAt, TALK_SECONDS, type Tally } from './bots.ts';

/** The time between a bot's lines: about as fast as a bot can speak if it asks a model for each line. */
const DEFAULT_SAY_EVERY_SECONDS = 5;
const TARGET_P99_MS = 100;

export const chatOptions = z.object({
  bots: z.coerce.number().int().min(1).max(5000).default(500).describe('how many bots chat'),
  sayEvery: z.coerce
    .number()
    .min(1 / CHAT_RATE.perSecond)
    .max(TALK_SECONDS)
    .default(DEFAULT_SAY_EVERY_SECONDS)
    .describe('seconds between the lines of each bot'),
});

/** Measures the delay of chat lines beside a bare `ws` server. False if a line is lost or a target is missed. */
export async function benchChat({ bots, sayEvery }: z.infer<typeof chatOptions>): Promise<boolean> {
  const { crowd, ours } = await withStack('rooms', async ({ url }) => {
    const world = worldViewSchema.parse(await (await fetch(`${url}/api/rooms`)).json());
    const crowd = { bots, rooms: world.rooms.map(({ id }) => id), sayEveryMs: sayEvery * 1000 };
    console.log(`${bots} bots in ${crowd.rooms.length} rooms each say a line every ${sayEvery} s`);
    return { crowd, ours: await chatAt(url, crowd) };
  });
  const bare = await withBareFanOut((url) => chatAt(url, crowd));
  const ratio = (share: number): number =>
    rounded(quantile(ours.delaysMs, share) / quantile(bare.delaysMs, share));
  console.table({ Agora: rowOf(ours), 'bare ws': rowOf(bare) });
  console.log(`Agora takes ${ratio(0.5)} times as long at p50, and ${ratio(0.99)} times at p99.`);
  console.log(`The target is none lost, and under ${TARGET_P99_MS} ms at p99.`);
  return (
    ours.delaysMs.length === ours.expected &&
    ours.wrong === 0 &&
    quantile(ours.delaysMs, 0.99) < TARGET_P99_MS
  );
}

function rowOf({ said, expected, wrong, delaysMs }: Tally): Record<string, number> {
  return {
    lines: said,
    deliveries: expected,
    lost: expected - delaysMs.length,
    'doubled or refused': wrong,
    'p50 ms': rounded(quantile(delaysMs, 0.5)),
    'p99 ms': rounded(quantile(delaysMs, 0.99)),
    'slowest ms': rounded(quantile(delaysMs, 1)),
  };
}
