/** Agora's spend, against the books of a provider that misbehaves. */
import { EventEmitter, once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { Arena } from '#harness/arena';
import { Mission } from '#harness/missions';
import { type Answer, type ModelCall, startModelApi } from '#harness/model-api';
import { Tournament } from '#harness/tournaments';
import { AGORA, sandboxWith, startJob } from '../../stack/testing/stopping.ts';

/** A model in the price table, so that the agents file names no price. These are its list prices. */
const MODEL = 'claude-haiku-4-5';
const RATES = { input: 1, cached: 0.1, output: 5 };
const WITHOUT = '--without=analyst,playground';
/** By the number of a call. Each is billed, but the one that hangs never says for how much. */
const TROUBLES: Record<number, 'unusable' | 'failed' | 'cut' | 'hangs' | 'held'> = {
  2: 'unusable',
  4: 'failed',
  6: 'cut',
  8: 'hangs',
  11: 'held',
};
const MISSION_CALLS = 14;

interface Entry {
  request: string;
  /** Null if it was never reported. */
  usd: number | null;
  tokens: number;
  wasUsable: boolean;
}

test('spend equals the ledger through cached input, timeouts, unusable responses and a Ctrl-C', async () => {
  const ledger = { moves: [] as Entry[], mission: [] as Entry[] };
  const gate = new EventEmitter();
  const opened = once(gate, 'open');
  let held = 0;

  async function bill({ body, tools }: ModelCall): Promise<Answer> {
    const isMove = tools.length === 0;
    const book = isMove ? ledger.moves : ledger.mission;
    const number = book.length;
    // A squad's call has ten minutes, so its provider hangs up where a move's hangs.
    const trouble = TROUBLES[number];
    const [fresh, cached, output] = [100 + 7 * number, 1000 * (number % 3), 50 + number];
    const usd = (fresh * RATES.input + cached * RATES.cached + output * RATES.output) / 1e6;
    const isReported = trouble !== 'hangs';
    book.push({
      request: body,
      usd: isReported ? usd : null,
      tokens: isReported ? fresh + cached + output : 0,
      wasUsable: !trouble || trouble === 'held',
    });
    if (trouble === 'hangs') return isMove ? 'hang' : 'disconnect';
    if (trouble === 'held') await (++held && opened);

    const usage = {
      prompt_tokens: fresh + cached,
      completion_tokens: output,
      prompt_tokens_details: { cached_tokens: cached },
    };
    if (trouble === 'unusable') return { body: { choices: 'none', usage } };
    if (trouble === 'failed')
      return { body: { error: { code: 502, message: 'The upstream failed.' }, usage } };
    const name = number + 1 < MISSION_CALLS ? 'listTasks' : 'completeMission';
    const tool = {
      id: `c${number}`,
      type: 'function',
      function: { name, arguments: name === 'listTasks' ? '{}' : '{"result":"Done."}' },
    };
    const message = isMove ? { content: String(number % 7) } : { tool_calls: [tool] };
    return {
      body: {
        model: MODEL,
        choices: [{ message, finish_reason: trouble === 'cut' ? 'length' : 'stop' }],
        usage,
      },
    };
  }

  const provider = await startModelApi(bill);
  onTestFinished(provider.stop);
  const paid = {
    kind: 'api',
    provider: 'openai-compatible',
    base_url: provider.url,
    model: MODEL,
    concurrency: 4,
  };
  // The held move must outlast the start of the stop, and the one that hangs must not outlast the test.
  const box = await sandboxWith({
    agents: { paid: { ...paid, timeout_ms: 20_000 } },
    squad: { default: { agent: 'paid' } },
  });
  const up = startJob(box, [...AGORA, 'up', WITHOUT]);
  await up.says('Agora is ready');
  const arena = new Arena(box.url);
  const mission = await Mission.start(arena, { maxBudgetUsd: 1 });
  await expect.poll(() => held, { timeout: 60_000 }).toBe(1);
  const tournament = await Tournament.start(arena, {
    agents: ['paid', 'greedy'],
    pairs: 3,
    seed: 1,
    concurrency: 1,
    max_cost_usd: 1,
  });
  await expect.poll(() => held, { timeout: 90_000 }).toBe(2);

  up.signal('SIGINT');
  await up.says('Waiting for');
  gate.emit('open');
  expect(await up.exited).toBe(0);
  expect([ledger.moves.length, ledger.mission.length]).toEqual([12, 12]);
  await box.up(WITHOUT).ready();
  const [{ spend }, done] = await Promise.all([tournament.until({ status: 'finished' }), mission.atRest()]);

  const total = (book: Entry[], figure: 'usd' | 'tokens') =>
    book.reduce((sum, entry) => sum + (entry[figure] ?? 0), 0);
  expect(spend).toEqual({
    calls: ledger.moves.length,
    known_cost_usd: expect.closeTo(total(ledger.moves, 'usd'), 8),
    unpriced_calls: 1,
  });
  expect(done).toMatchObject({
    status: 'completed',
    spentUsd: expect.closeTo(total(ledger.mission, 'usd'), 8),
    tokensUsed: total(ledger.mission, 'tokens'),
    modelCalls: MISSION_CALLS - 1,
    lostCalls: 1,
  });

  // No call was repeated: each usable answer was played or refused by the rules, and each step was asked for once.
  const matches = await Promise.all((await tournament.matches()).map(({ id }) => arena.detail(id)));
  const attempts = matches
    .flatMap(({ turns }) => turns.filter(({ agent }) => agent === 'paid'))
    .flatMap((turn) => turn.attempts);
  expect(attempts).toHaveLength(ledger.moves.length);
  expect(attempts.filter(({ fault }) => !fault || fault.kind === 'column_full')).toHaveLength(
    ledger.moves.filter(({ wasUsable }) => wasUsable).length,
  );
  const steps = ledger.mission
    .filter(({ wasUsable }) => wasUsable)
    .map(({ request }) => request.split('"role":"tool"').length - 1);
  expect(steps).toEqual([...steps.keys()]);
}, 300_000);
