import { z } from 'zod';
import { type MatchEvent, openColumns, winningColumns } from '#contracts';
import { pause } from '#kit';
import { runnerConfigSchema } from '../../../../services/agent-runner/admin.ts';
import type { PrivateRunner } from '../../../cli/demo/private-stack.ts';
import { type Speech, startScriptedModel, type View } from '../../../cli/demo/scripted-model.ts';
import { rounded } from '../measure/figures.ts';
import { Arena } from './arena.ts';

const THINK_MS = 200;
const DEFAULT_SLOTS = runnerConfigSchema.shape.AGORA_RUNNER_SLOTS.parse(undefined);
const FLEET = 4;
/** How many matches to start: enough to keep every runner busy to the end. */
const MATCHES = 300;
/** A new runner reaches full speed only after V8 has optimised its code, which takes some hundreds of calls. */
const WARM_UP_MS = 20_000;
const COUNT_MS = 7000;
const TARGET_RATIO = 3.6;

export const runnersOptions = z.object({
  slots: z.coerce.number().int().min(1).max(16).default(DEFAULT_SLOTS).describe('calls at once per runner'),
});

/** Compares the moves per second of one runner with those of several. False if the target ratio is missed. */
export async function benchRunners({ slots }: z.infer<typeof runnersOptions>): Promise<boolean> {
  const model = await startScriptedModel(think);
  const thinker = {
    kind: 'api',
    provider: 'openai-compatible',
    base_url: `${model.url}/v1`,
    model: 'thinker',
    prompt: 'The moves so far: {moves}',
    // This is the default for a hosted model. A model on loopback would otherwise get one call at a time.
    concurrency: 'unlimited',
  };
  return Arena.use((arena) => compare(arena, { agents: { thinker } }, slots)).finally(() => model.stop());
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
  await profile.during(() => arena.whileListening(note, () => pause(COUNT_MS)));
  const seconds = (Math.max(...movedAt) - Math.min(...movedAt)) / 1000;
  if (!(seconds > 0)) throw new Error('The runners made no moves.');
  return { rate: (movedAt.length - 1) / seconds, cpuMs: profile.msPer(movedAt.length) };
}

/** The mock model's move, after a delay. It avoids winning where it can, so that the matches last. */
async function think({ userText }: View): Promise<Speech> {
  await pause(THINK_MS);
  const moves = userText.match(/\d/g)?.map(Number) ?? [];
  const winning = winningColumns(moves);
  const open = openColumns(moves);
  return { text: String(open.find((column) => !winning.includes(column)) ?? open[0]) };
}
