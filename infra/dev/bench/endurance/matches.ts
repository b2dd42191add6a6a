/** Many matches of built-in bots, through to history. There is no analyst, whose grading would take most of the time. */
import { ApiClient, startResponseSchema, tournamentCreatedSchema, tournamentViewSchema } from '#contracts';
import { messageOf, pause } from '#kit';
import { rounded } from '../measure/figures.ts';
import { withProbedStack } from '../measure/probes.ts';
import { MemoryWatch } from './memory-watch.ts';

const LOOK_EVERY_MS = 500;
/** The benchmark stops waiting for matches once their count has not risen for this long. */
const STUCK_AFTER_MS = 60_000;
const LOOKS = 40;
const MATCHES_AT_ONCE = 64;
/** How much a burst may add to a process's live heap. With 1,000 starts, this is 2 kB for each match. */
const MAX_LEFT_BEHIND_MB = 2;

function withArena(use: (api: ApiClient, memory: MemoryWatch) => Promise<boolean>): Promise<boolean> {
  return withProbedStack('matches', async (stack, probes) =>
    use(new ApiClient(stack.url), new MemoryWatch(stack, await stack.startRunner({}), probes)),
  );
}

/** Runs two bursts of starts. The memory in use after the first, on a cold stack, is the baseline for the second. */
export function burst(starts: number): Promise<boolean> {
  console.log(`Two bursts of ${starts} starts`);
  return withArena(async (api, memory) => {
    const rows = [];
    let stored = 0;
    for (const stack of ['cold', 'warm']) {
      const began = performance.now();
      const accepted = await startAtOnce(api, starts);
      const answeredIn = secondsSince(began);
      const before = stored;
      stored = await reach(before + accepted, () => countPlayedOut(api));
      const finished = stored - before;
      rows.push({ stack, accepted, 'answered in s': answeredIn, finished, 'in s': secondsSince(began) });
      await memory.look();
    }
    console.table(rows);
    return memory.reportChange(MAX_LEFT_BEHIND_MB) && rows.every(({ finished }) => finished === starts);
  });
}

export function tournament(matches: number): Promise<boolean> {
  console.log(`A tournament of ${matches} matches`);
  return withArena(async (api, memory) => {
    const began = performance.now();
    const request = { agents: ['random', 'greedy'], pairs: matches / 2, concurrency: MATCHES_AT_ONCE };
    const { tournament_id } = await api.create('/api/tournaments', request, tournamentCreatedSchema);
    const view = (): Promise<{ played: number }> =>
      api.get(`/api/tournaments/${tournament_id}`, tournamentViewSchema);
    let played = 0;
    // Read the memory at even steps of matches played, not of time, so that every window holds the same work.
    for (let look = 1; look <= LOOKS; look++) {
      const goal = Math.ceil((matches * look) / LOOKS);
      played = await reach(goal, async () => (await view()).played);
      if (played < goal) throw new Error(`The tournament is stuck after ${played} matches.`);
      await memory.look();
    }
    const stored = await reach(matches, () => countPlayedOut(api));
    console.table([{ played, stored, 'in s': secondsSince(began) }]);
    return memory.report() && stored === matches;
  });
}

/** Sends all the starts at once, without retries. Returns how many were accepted. */
async function startAtOnce(api: ApiClient, starts: number): Promise<number> {
  const request = { agent_a: 'random', agent_b: 'random' };
  const answers = await Promise.allSettled(
    Array.from({ length: starts }, () => api.post('/api/game/start', request, startResponseSchema)),
  );
  const refusals = answers.flatMap((answer) =>
    answer.status === 'rejected' ? messageOf(answer.reason) : [],
  );
  for (const refusal of new Set(refusals)) console.error(refusal);
  return starts - refusals.length;
}

/** Polls `count` until it reaches the goal or stops rising, and returns its last value. */
async function reach(goal: number, count: () => Promise<number>): Promise<number> {
  let [most, movedAt] = [-1, 0];
  for (; ; await pause(LOOK_EVERY_MS)) {
    const now = await count();
    if (now > most) [most, movedAt] = [now, Date.now()];
    if (now >= goal || Date.now() > movedAt + STUCK_AFTER_MS) return now;
  }
}

/** Counts the matches that ended in a win or a draw. A forfeit between built-in bots would be a bug. */
async function countPlayedOut(api: ApiClient): Promise<number> {
  let count = 0;
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await api.history({ status: 'finished', limit: '500', cursor });
    count += items.filter(({ reason }) => reason === 'connect_four' || reason === 'draw').length;
    cursor = nextCursor ?? undefined;
  } while (cursor);
  return count;
}

function secondsSince(began: number): number {
  return rounded((performance.now() - began) / 1000);
}
