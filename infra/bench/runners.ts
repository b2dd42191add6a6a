import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { type MatchEvent, openColumns, winningColumns } from '#contracts';
import { pause } from '#kit';
import { runnerConfigSchema } from '../../services/agent-runner/config.ts';
import type { PrivateRunner } from '../demo/private-stack.ts';
import { Arena } from './arena-rig.ts';
import { rounded } from './figures.ts';

const THINK_MS = 200;
const DEFAULT_RUNNER_SLOTS = runnerConfigSchema.shape.AGORA_RUNNER_SLOTS.parse(undefined);
const FLEETS = [1, 4];
/** Enough to keep every slot busy to the end. */
const MATCHES = 200;
const WARM_UP_MS = 8000;
const COUNT_MS = 10_000;
const TARGET_RATIO = 3.6;

const callSchema = z.object({ messages: z.tuple([z.object({ content: z.string() })]) });

/** False if the target is missed. */
export async function benchRunners(): Promise<boolean> {
  const model = await startModel();
  const { port } = model.address() as AddressInfo;
  const thinker = {
    kind: 'api',
    provider: 'openai-compatible',
    base_url: `http://127.0.0.1:${port}/v1`,
    model: 'thinker',
    prompt: 'The moves so far: {moves}',
    // A model on this machine gets one call at a time unless told otherwise.
    concurrency: MATCHES,
  };
  return Arena.use((arena) => compareFleets(arena, { agents: { thinker } })).finally(() => model.close());
}

async function compareFleets(arena: Arena, config: object): Promise<boolean> {
  const runners: PrivateRunner[] = [];
  const rates: number[] = [];
  const cpu: Record<string, object> = {};
  for (const size of FLEETS) {
    while (runners.length < size) runners.push(await arena.stack.startRunner(config));
    if (rates.length === 0) await Promise.all(Array.from({ length: MATCHES }, () => arena.start('thinker')));
    await pause(WARM_UP_MS);
    const profile = arena.profile(runners);
    const { moves, seconds } = await profile.during(() => countMoves(arena));
    rates.push(moves / seconds);
    cpu[`CPU ms for a move, ${size}`] = profile.msPer(moves);
  }
  const [one = 0, many = 0] = rates;
  console.table(
    FLEETS.map((size, index) => ({
      runners: size,
      'slots each': DEFAULT_RUNNER_SLOTS,
      'moves/s': rounded(rates[index] ?? 0),
      'if we took no time': (size * DEFAULT_RUNNER_SLOTS * 1000) / THINK_MS,
      ratio: rounded((rates[index] ?? 0) / one),
      ...(index > 0 && { 'at least': TARGET_RATIO }),
    })),
  );
  console.table(cpu);
  return one > 0 && many / one >= TARGET_RATIO;
}

async function countMoves(arena: Arena): Promise<{ moves: number; seconds: number }> {
  let moves = 0;
  const count = (event: MatchEvent): void => {
    if (event.type === 'agora.match.moved') moves++;
  };
  return arena.hearing(count, async () => {
    const [began, before] = [performance.now(), moves];
    await pause(COUNT_MS);
    return { moves: moves - before, seconds: (performance.now() - began) / 1000 };
  });
}

/** The least that passes for a chat completions API. It wins only when it must, so that the matches last. */
async function startModel(): Promise<Server> {
  const server = createServer(async (request, response) => {
    const [call] = await Promise.all([json(request).catch(() => null), pause(THINK_MS)]);
    const prompt = callSchema.safeParse(call).data?.messages[0].content ?? '';
    const moves = prompt.match(/\d/g)?.map(Number) ?? [];
    const [open, winning] = [openColumns(moves), winningColumns(moves)];
    const column = open.find((each) => !winning.includes(each)) ?? open[0];
    const choices = [{ message: { role: 'assistant', content: String(column) }, finish_reason: 'stop' }];
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ choices }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
