import type { MatchEvent } from '#contracts';
import type { CpuProfile } from '../measure/cpu-profile.ts';
import { quantile, rounded } from '../measure/figures.ts';
import { Arena } from './arena.ts';
import { timeBareAppends } from './bare-appends.ts';

const AT_ONCE = 200;
/** The matches and the baseline run in alternating rounds, since a disk's speed drifts. */
const ROUNDS = 3;
const MATCHES_PER_ROUND = 600;
const BARE_APPENDS_PER_ROUND = 8000;
const LONE_MATCHES_PER_ROUND = 15;
const LONE_APPENDS_PER_ROUND = 300;
const TARGET_SHARE = 0.3;
const TARGET_APPENDS_PER_MOVE = 6;

/** Measures move throughput and latency beside bare NATS appends. False if a target is missed. */
export function benchMatches(): Promise<boolean> {
  return Arena.use(async (arena) => {
    const runner = await arena.stack.startRunner({});
    const bytes = await warmUp(arena);
    console.log(`A move's event has ${bytes} bytes on average`);
    const isManyMet = await benchMany(arena, bytes, arena.profile([runner]));
    return (await benchOne(arena, bytes)) && isManyMet;
  });
}

/** Plays an unmeasured round, and returns the mean size in bytes of a move's event. */
async function warmUp(arena: Arena): Promise<number> {
  let bytes = 0;
  const weigh = (event: MatchEvent): void => {
    if (event.type === 'agora.match.moved') bytes += Buffer.byteLength(JSON.stringify(event));
  };
  const moves = await arena.whileListening(weigh, () => playAll(arena, MATCHES_PER_ROUND, AT_ONCE));
  const size = Math.round(bytes / moves);
  await timeBareAppends(arena.stack.natsUrl, { writers: AT_ONCE, eachAppends: 10, bytes: size });
  return size;
}

async function benchMany(arena: Arena, bytes: number, profile: CpuProfile): Promise<boolean> {
  const appends = { writers: AT_ONCE, eachAppends: BARE_APPENDS_PER_ROUND / AT_ONCE, bytes };
  let [moves, seconds, bareSeconds] = [0, 0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    bareSeconds += (await timeBareAppends(arena.stack.natsUrl, appends)).seconds;
    await profile.during(async () => {
      const began = performance.now();
      moves += await playAll(arena, MATCHES_PER_ROUND, AT_ONCE);
      seconds += (performance.now() - began) / 1000;
    });
  }
  const bareRate = (ROUNDS * BARE_APPENDS_PER_ROUND) / bareSeconds;
  const share = moves / seconds / bareRate;
  console.table([
    {
      'matches at once': AT_ONCE,
      moves,
      'moves/s': Math.round(moves / seconds),
      'bare appends/s': Math.round(bareRate),
      share: rounded(share),
      'at least': TARGET_SHARE,
    },
  ]);
  console.table({ 'CPU ms for a move': profile.msPer(moves) });
  return share >= TARGET_SHARE;
}

async function benchOne(arena: Arena, bytes: number): Promise<boolean> {
  const appends = { writers: 1, eachAppends: LONE_APPENDS_PER_ROUND, bytes };
  const gapsMs: number[] = [];
  const bareMs: number[] = [];
  let movedAt = 0;
  const time = (event: MatchEvent): void => {
    if (event.type !== 'agora.match.moved') return;
    const now = performance.now();
    if (event.data.ply > 0) gapsMs.push(now - movedAt);
    movedAt = now;
  };
  for (let round = 0; round < ROUNDS; round++) {
    bareMs.push(...(await timeBareAppends(arena.stack.natsUrl, appends)).eachMs);
    await arena.whileListening(time, () => playAll(arena, LONE_MATCHES_PER_ROUND, 1));
  }
  const ratio = quantile(gapsMs, 0.5) / quantile(bareMs, 0.5);
  console.table([
    {
      'matches at once': 1,
      moves: gapsMs.length,
      'median ms to the next': rounded(quantile(gapsMs, 0.5)),
      'p99 ms': rounded(quantile(gapsMs, 0.99)),
      'median ms of a bare append': rounded(quantile(bareMs, 0.5)),
      ratio: rounded(ratio),
      'at most': TARGET_APPENDS_PER_MOVE,
    },
  ]);
  return ratio <= TARGET_APPENDS_PER_MOVE;
}

/** Plays `matches` matches, starting a new one whenever history has stored one. Returns the number of moves. */
async function playAll(arena: Arena, matches: number, atOnce: number): Promise<number> {
  let [left, moves] = [matches, 0];
  const playOn = async (): Promise<void> => {
    while (left-- > 0) {
      const match = await arena.play('random');
      moves += match.moves.length;
    }
  };
  await Promise.all(Array.from({ length: atOnce }, playOn));
  return moves;
}
