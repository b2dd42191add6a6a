import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { Option } from 'commander';
import { z } from 'zod';
import { type MatchEvent, openColumns, winningColumns } from '#contracts';
import { pause } from '#kit';
import { runnerConfigSchema } from '../../../../services/agent-runner/admin.ts';
import type { PrivateRunner } from '../../../cli/demo/private-stack.ts';
import { rounded } from '../measure/figures.ts';
import { readOptions } from '../measure/suite.ts';
import { Arena } from './arena.ts';

const THINK_MS = 200;
const DEFAULT_SLOTS = runnerConfigSchema.shape.AGORA_RUNNER_SLOTS.parse(undefined);
const FLEET = 4;
/** Enough to keep every slot busy to the end. */
const MATCHES = 300;
/** A new runner has compiled its code only after some hundreds of calls. */
const WARM_UP_MS = 20_000;
const COUNT_MS = 7000;
const TARGET_RATIO = 3.6;

const callSchema = z.object({ messages: z.tuple([z.object({ content: z.string() })]) });

export const RUNNERS_OPTIONS = [
  new Option('--slots <number>', 'how many calls each runner makes at once').default(DEFAULT_SLOTS),
];

const optionsSchema = z.object({ slots: z.coerce.number().int().min(1).max(16) });

/** False if the target is missed. */
export async function benchRunners(options: object): Promise<boolean> {
  const { slots } = readOptions(optionsSchema, options);
  const model = await startModel();
  const { port } = model.address() as AddressInfo;
  const thinker = {
    kind: 'api',
    provider: 'openai-compatible',
    base_url: `http://127.0.0.1:${port}/v1`,
    model: 'thinker',
    prompt: 'The moves so far: {moves}',
    // As a hosted model has it. One on this machine gets one call at a time unless told otherwise.
    concurrency: 'unlimited',
  };
  return Arena.use((arena) => compare(arena, { agents: { thinker } }, slots)).finally(() => model.close());
}

async function compare(arena: Arena, config: object, slots: number): Promise<boolean> {
  const start = (): Promise<PrivateRunner> =>
    arena.stack.startRunner(config, { AGORA_RUNNER_SLOTS: String(slots) });
  const first = await start();
  await Promise.all(Array.from({ length: MATCHES }, () => arena.start('thinker')));
  const one = await measure(arena, [first]);
  const others = await Promise.all(Array.from({ length: FLEET - 1 }, start));
  const many = await measure(arena, [first, ...others]);
  await arena.stack.killRunners();
  console.table([
    {
      'slots each': slots,
      'moves/s, 1 runner': rounded(one.rate),
      [`moves/s, ${FLEET} runners`]: rounded(many.rate),
      'if we took no time': (FLEET * slots * 1000) / THINK_MS,
      ratio: rounded(many.rate / one.rate),
      'at least': TARGET_RATIO,
    },
  ]);
  console.table({ [`CPU ms for a move, ${FLEET} runners`]: many.cpuMs });
  return many.rate / one.rate >= TARGET_RATIO;
}

async function measure(arena: Arena, runners: PrivateRunner[]): Promise<{ rate: number; cpuMs: object }> {
  await pause(WARM_UP_MS);
  const profile = arena.profile(runners);
  const movedAt: number[] = [];
  const note = (event: MatchEvent): void => {
    if (event.type === 'agora.match.moved') movedAt.push(Date.parse(event.time));
  };
  await profile.during(() => arena.hearing(note, () => pause(COUNT_MS)));
  const seconds = (Math.max(...movedAt) - Math.min(...movedAt)) / 1000;
  if (!(seconds > 0)) throw new Error('The runners made no moves.');
  return { rate: (movedAt.length - 1) / seconds, cpuMs: profile.msPer(movedAt.length) };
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
