import { Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { z } from 'zod';
import { ApiClient, type Query } from '#contracts';
import { pause } from '#kit';
import { type Database, printCursor, type Tables } from '../../../../services/history/admin.ts';
import { quantile, rounded } from '../measure/figures.ts';
import { pidOf, withProbedStack } from '../measure/probes.ts';
import { addOldMatches, growTo, type Originals, playOriginals, ratedGamesOf } from './dataset.ts';

const GROWTH = 10;
const WARM_UP_PASSES = 40;
const TIMED_PASSES = 41;
const TARGET_RATIO = 2;
const TARGET_MS = 200;
/** The most that peak memory may rise. At the default sizes, an export that kept 40 bytes a row would exceed it. */
const MAX_PEAK_RISE_MB = 32;
const EXPORTERS = ['gateway', 'history'];
const RARE_AGENT = { kind: 'command', command: ['sh', '-c', 'echo 0'], price: { call: 0 } };
const NEWLINE = 10;

export const historyOptions = z.object({
  matches: z.coerce.number().int().min(2000).max(2_000_000).default(1_000_000).describe('how many to store'),
});

interface Figures {
  size: number;
  mediansMs: Map<string, number>;
  exportMs: number;
  peaksMb: number[];
}

export async function benchHistory({ matches }: z.infer<typeof historyOptions>): Promise<boolean> {
  return withProbedStack('matches', async (stack, probes) => {
    const api = new ApiClient(stack.url);
    const pool = new pg.Pool({ connectionString: stack.databaseUrl, max: 1 }).on('error', () => {});
    const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
    try {
      await stack.startRunner({ agents: { rare: RARE_AGENT } });
      const originals = await playOriginals(api, db);
      const measure = async (size: number, stallMs: number): Promise<Figures> => {
        console.log(`Storing, reading and exporting ${size} matches`);
        await growTo(db, originals, size);
        await checkLeaderboard(api, db);
        const mediansMs = await timeReads(api.url, await readsOf(db, originals));
        await exportRows(api, { rows: 'turns', format: 'jsonl', tournament: originals.tournaments.whole }, 0);
        const { rows, exportMs } = await exportRows(api, { format: 'jsonl' }, stallMs);
        if (rows !== size) throw new Error(`The export has ${rows} of ${size} matches.`);
        const readings = await Promise.all(EXPORTERS.map((name) => probes.read(pidOf(stack, name))));
        return { size, mediansMs, exportMs, peaksMb: readings.map(({ peakRssMb }) => peakRssMb) };
      };
      const smallerSize = Math.round(matches / GROWTH);
      await addOldMatches(db, originals, smallerSize);
      const smaller = await measure(smallerSize, 0);
      // The reader stalls for as long as the smaller export took. A gateway without backpressure would buffer that much.
      return report(smaller, await measure(matches, smaller.exportMs));
    } finally {
      await db.destroy();
    }
  });
}

async function checkLeaderboard(api: ApiClient, db: Database): Promise<void> {
  const shown = (await api.leaderboard({})).find(({ agent }) => agent === 'greedy')?.games;
  const stored = await ratedGamesOf(db, 'greedy');
  if (shown !== stored) throw new Error(`The leaderboard counts ${shown} of greedy's ${stored} games.`);
}

async function readsOf(db: Database, { tournaments, ids }: Originals): Promise<Record<string, string>> {
  // The deep page begins at the large tournament, which is among the oldest matches.
  const deep = await db
    .selectFrom('matches')
    .select('summary')
    .where('tournament_id', '=', tournaments.large)
    .orderBy('started_at', 'desc')
    .executeTakeFirstOrThrow();
  return {
    'first page': '/api/history',
    'deep page': `/api/history?cursor=${printCursor(deep.summary)}`,
    'common agent': '/api/history?agent=random',
    'common agent, deep': `/api/history?agent=random&cursor=${printCursor(deep.summary)}`,
    'retired agent': '/api/history?agent=minimax',
    'rare agent': '/api/history?agent=rare',
    tournament: `/api/history?tournament=${tournaments.large}`,
    'tournament and agent': `/api/history?tournament=${tournaments.large}&agent=random`,
    'tournament and absent agent': `/api/history?tournament=${tournaments.large}&agent=minimax`,
    'rare status': '/api/history?status=cancelled',
    'status that an agent lacks': '/api/history?status=cancelled&agent=random',
    'one match': `/api/history/${ids.common[0]}`,
    leaderboard: '/api/leaderboard',
    "a tournament's leaderboard": `/api/leaderboard?tournament=${tournaments.large}`,
  };
}

/** The median time of each read, in ms. The reads take turns, so that a slow moment affects all of them equally. */
async function timeReads(url: string, reads: Record<string, string>): Promise<Map<string, number>> {
  const timed = Object.entries(reads).map(([name, path]) => ({ name, path, times: [] as number[] }));
  for (let pass = -WARM_UP_PASSES; pass < TIMED_PASSES; pass++) {
    for (const { path, times } of timed) {
      const began = performance.now();
      const response = await fetch(url + path);
      const body = await response.text();
      if (!response.ok) throw new Error(`${path} gave ${body}`);
      if (pass >= 0) times.push(performance.now() - began);
    }
  }
  return new Map(timed.map(({ name, times }) => [name, quantile(times, 0.5)]));
}

/** Counts the rows of a JSON Lines export. Stops reading for `stallMs` after the first bytes. */
async function exportRows(
  api: ApiClient,
  query: Query,
  stallMs: number,
): Promise<{ rows: number; exportMs: number }> {
  const began = performance.now();
  let rows = 0;
  let stall = stallMs;
  for await (const { buffer, byteOffset, length } of api.export(query)) {
    const bytes = Buffer.from(buffer, byteOffset, length);
    for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) rows++;
    if (stall > 0) await pause(stall);
    stall = 0;
  }
  return { rows, exportMs: performance.now() - began - stallMs };
}

function report(smaller: Figures, larger: Figures): boolean {
  const rows: Record<string, object> = {};
  let areReadsFast = true;
  for (const [name, ms] of larger.mediansMs) {
    const baseMs = smaller.mediansMs.get(name) ?? Number.NaN;
    const times = { [`ms at ${smaller.size}`]: rounded(baseMs), [`ms at ${larger.size}`]: rounded(ms) };
    rows[name] = { ...times, ratio: rounded(ms / baseMs) };
    areReadsFast &&= ms <= baseMs * TARGET_RATIO && ms < TARGET_MS;
  }
  console.table(rows);
  console.log(`The target is a ratio of at most ${TARGET_RATIO}, and under ${TARGET_MS} ms.`);
  console.table(
    [smaller, larger].map(({ size, exportMs, peaksMb }) => ({
      'matches exported': size,
      'a second': rounded((size / exportMs) * 1000),
      ...Object.fromEntries(peaksMb.map((mb, place) => [`${EXPORTERS[place]}'s peak MB`, rounded(mb)])),
    })),
  );
  console.log(`The target is that neither peak rises by more than ${MAX_PEAK_RISE_MB} MB.`);
  const isFlat = larger.peaksMb.every((mb, place) => mb <= (smaller.peaksMb[place] ?? 0) + MAX_PEAK_RISE_MB);
  return isFlat && areReadsFast;
}
