import { fork } from 'node:child_process';
import { once } from 'node:events';
import { z } from 'zod';
import { ApiClient } from '#contracts';
import { DRAWN_GAME } from '../../chaos/workload/matches.ts';
import { quantile, rounded } from '../measure/figures.ts';
import { type Probes, pidOf, withProbedStack } from '../measure/probes.ts';
import { Crowd, eventsIn } from './crowd.ts';
import { startHumanMatch } from './human-match.ts';

const TIMED_MOVES = 20;
const STALLED_VIEWERS = 100;
/** One match fits in the kernel's socket buffer, so a stalled viewer also subscribes to this many finished matches. */
const FINISHED_MATCHES_FOR_STALLED = 49;
const TARGET_SHARE = 0.8;
const TARGET_PEAK_MB = 300;

export const viewersOptions = z.object({
  viewers: z.coerce.number().int().min(1).max(15_000).default(5000).describe('how many watch the match'),
  rounds: z.coerce.number().int().min(1).max(100).default(5).describe('matches watched on each server'),
});

/** One match on one server. */
interface Broadcast {
  url: string;
  /** Called once the viewers have joined. */
  begin?(): Promise<unknown>;
  move(ply: number): Promise<unknown>;
  end?(): void;
}

interface Round {
  perSecond: number;
  /** The server's CPU time for each move. */
  cpuMs: number;
  msToFirst: number;
}

interface Contender {
  name: string;
  pid: number;
  /** The contender whose rate this one is compared with. */
  baseline?: Contender;
  broadcast(): Promise<Broadcast>;
  rounds: Round[];
}

export async function benchViewers({ viewers, rounds }: z.infer<typeof viewersOptions>): Promise<boolean> {
  console.log(`${viewers} viewers watch ${TIMED_MOVES} moves; medians of ${rounds} rounds`);
  return withProbedStack('matches', async (stack, probes) => {
    const api = new ApiClient(stack.url);
    const finishedIds = await Promise.all(
      Array.from({ length: FINISHED_MATCHES_FOR_STALLED }, () => playDraw(api)),
    );
    const script = await scriptOf(`${api.url}/api/game/${finishedIds[0]}/stream`);
    const server = fork(new URL('baseline.js', import.meta.url), { env: probes.variables });
    try {
      const [{ port }] = await once(server, 'message');
      const bare = bareContender(`http://127.0.0.1:${port}`, server.pid ?? Number.NaN, script);
      const contenders = [bare, ...gatewayContenders(api, pidOf(stack, 'gateway'), bare, finishedIds)];
      for (let round = 0; round < rounds; round++) {
        for (const contender of contenders) await watch(contender, viewers, script, probes);
      }
      return await report(contenders, probes);
    } finally {
      server.kill();
    }
  });
}

async function playDraw(api: ApiClient): Promise<string> {
  const { id, move } = await startHumanMatch(api);
  for (const ply of DRAWN_GAME.keys()) await move(ply);
  return id;
}

/** What the gateway sent for the match's start, and then for each move. */
async function scriptOf(streamUrl: string): Promise<string[]> {
  const text = await (await fetch(streamUrl)).text();
  return text.slice(text.indexOf('id: ')).split(/(?=^id: \d+\nevent: agent_moved)/m);
}

function bareContender(url: string, pid: number, script: string[]): Contender {
  const post = async (body?: string): Promise<string> => (await fetch(url, { method: 'POST', body })).text();
  const broadcast = { url, begin: () => post(script[0]), move: (ply: number) => post(script[ply + 1]) };
  return { name: 'bare node:http', pid, broadcast: async () => broadcast, rounds: [] };
}

function gatewayContenders(api: ApiClient, pid: number, bare: Contender, finishedIds: string[]): Contender[] {
  const streamOf = (id: string): string => `${api.url}/api/game/${id}/stream`;
  const eventsOf = (...ids: string[]): string =>
    `${api.url}/api/events?topics=${ids.map((id) => `match:${id}`).join(',')}`;
  const contender = (name: string, baseline: Contender, urlOf: typeof streamOf, stalling = 0): Contender => ({
    name,
    pid,
    baseline,
    rounds: [],
    async broadcast(): Promise<Broadcast> {
      const { id, move } = await startHumanMatch(api);
      const stalled = new Crowd();
      await stalled.join(eventsOf(id, ...finishedIds), stalling, { stall: true });
      return { url: urlOf(id), move, end: () => stalled.leave() };
    },
  });
  const plain = contender("the match's stream", bare, streamOf);
  return [
    plain,
    contender(`the same, and ${STALLED_VIEWERS} stalled`, plain, streamOf, STALLED_VIEWERS),
    contender('/api/events', bare, eventsOf),
  ];
}

/** Times one round. Each move waits until all viewers have the previous one, so that no server can batch moves. */
async function watch(contender: Contender, viewers: number, script: string[], probes: Probes): Promise<void> {
  const eventsAfter = (moves: number): number => eventsIn(script.slice(0, moves + 1).join(''));
  const broadcast = await contender.broadcast();
  const crowd = new Crowd();
  try {
    await crowd.join(broadcast.url, viewers);
    await broadcast.begin?.();
    await crowd.hear(eventsAfter(0));
    const before = await probes.read(contender.pid);
    const began = performance.now();
    let msToFirsts = 0;
    for (let ply = 0; ply < TIMED_MOVES; ply++) {
      const movedAt = performance.now();
      await Promise.all([broadcast.move(ply), crowd.hear(eventsAfter(ply + 1))]);
      msToFirsts += (crowd.firstHeardAt ?? Number.NaN) - movedAt;
    }
    const seconds = (performance.now() - began) / 1000;
    contender.rounds.push({
      perSecond: (viewers * (eventsAfter(TIMED_MOVES) - eventsAfter(0))) / seconds,
      cpuMs: ((await probes.read(contender.pid)).cpuMs - before.cpuMs) / TIMED_MOVES,
      msToFirst: msToFirsts / TIMED_MOVES,
    });
  } finally {
    crowd.leave();
    broadcast.end?.();
  }
}

async function report(contenders: Contender[], probes: Probes): Promise<boolean> {
  const median = ({ rounds }: Contender, figure: keyof Round): number => {
    const figures = rounds.map((round) => round[figure]);
    return quantile(figures, 0.5);
  };
  const rows: Record<string, object> = {};
  let isMet = true;
  for (const contender of contenders) {
    const { name, pid, baseline } = contender;
    const share = median(contender, 'perSecond') / median(baseline ?? contender, 'perSecond');
    const { peakRssMb } = await probes.read(pid);
    if (baseline) isMet &&= share >= TARGET_SHARE && peakRssMb < TARGET_PEAK_MB;
    rows[name] = {
      'events a second': rounded(median(contender, 'perSecond')),
      ...(baseline && { '%': rounded(share * 100), of: baseline.name }),
      'ms to the first viewer': rounded(median(contender, 'msToFirst')),
      'CPU ms a move': rounded(median(contender, 'cpuMs')),
      "the process's peak MB": rounded(peakRssMb),
    };
  }
  console.table(rows);
  console.log(`The target is at least ${TARGET_SHARE * 100}%, and the gateway under ${TARGET_PEAK_MB} MB.`);
  return isMet;
}
