import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { range, uniq } from 'es-toolkit';
import { expect, onTestFinished, test } from 'vitest';
import { Arena } from '#harness/arena';
import { Exam } from '#harness/exams';
import { startStack } from '#harness/stack';

const PARTS = ['analyst', 'gateway', 'game-engine', 'agent-runner', 'history', 'nats', 'postgres'];
const CALLS_PER_PART = 6;
const CONCURRENCY = 3;
const POSITIONS = PARTS.length * CALLS_PER_PART;

/** Logs each call, and answers it once the test has opened the call's gate. Every six calls share a gate. */
const BOT = `echo "$AGORA_MOVES $$" >> calls.log
line=$(grep -nxF "$AGORA_MOVES $$" calls.log | cut -d: -f1)
while [ ! -e "open-$(((line - 1) / ${CALLS_PER_PART}))" ]; do sleep 0.05; done
echo 3
`;

test('an exam survives kill -9 of every part in turn, and repeats only the calls of the killed runner', async () => {
  const stack = await startStack({
    agents: 'agents: { bot: { kind: command, command: [sh, bot.sh], price: { call: 0.01 } } }',
    files: { 'bot.sh': BOT },
  });
  onTestFinished(() => stack.stop());
  const arena = new Arena(stack.url);
  const log = join(stack.dir, 'calls.log');
  const calls = () => (existsSync(log) ? (readFileSync(log, 'utf8').match(/^\S+/gm) ?? []) : []);
  const open = (gate: number) => writeFileSync(join(stack.dir, `open-${gate}`), '');
  const exam = await Exam.start(arena, {
    agents: ['bot', 'perfect'],
    positions: POSITIONS,
    seed: 1,
    concurrency: CONCURRENCY,
    max_cost_usd: 10,
    move_timeout_ms: 240_000,
  });

  let lost: string[] = [];
  for (const [gate, name] of PARTS.entries()) {
    // Each part dies while calls are under way, and those calls end before the part is back.
    await expect.poll(calls).toHaveLength(gate * CALLS_PER_PART + CONCURRENCY);
    if (name === 'agent-runner') lost = calls().slice(-CONCURRENCY);
    const [victim] = await stack.pids(name);
    process.kill(victim!, 'SIGKILL');
    open(gate);
    await expect.poll(() => stack.pids(name)).toEqual([expect.toSatisfy((pid) => pid !== victim)]);
  }
  open(PARTS.length);

  const { results } = await exam.until({
    status: 'finished',
    answered: 2 * POSITIONS,
    spend: { calls: POSITIONS, known_cost_usd: POSITIONS / 100 },
  });
  expect(results).toMatchObject([{ agent: 'perfect', score: 100 }, { outcomes: { crashed: 0, timeout: 0 } }]);
  const answers = (await exam.answers()).filter(({ agent }) => agent === 'bot');
  expect(answers.map(({ number }) => number)).toEqual(range(POSITIONS));
  expect(uniq(calls())).toHaveLength(POSITIONS);
  expect(calls().toSorted()).toEqual([...uniq(calls()), ...lost].toSorted());
});
