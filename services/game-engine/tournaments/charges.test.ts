import { expect, onTestFinished, test, vi } from 'vitest';
import {
  ANSWER_MOVE,
  envelope,
  HUMAN,
  type MoveAnswer,
  stateAfter,
  TOURNAMENT_LOG,
  UNUSED_CALL_LOG,
} from '#contracts';
import { setUpNats } from '#harness/bus';
import { ask, EventLog, LogConsumer, startService } from '#kit';
import { attemptOf, playOut, setupOf } from '../../../contracts/testing/fixtures.ts';
import { gameEngine } from '../app.ts';
import { open } from './rules.ts';

const nats = setUpNats();

/** A tournament that waits for its agents, and an answer of ada's that cost 25 cents and came too late. */
async function begin() {
  const tournament_id = crypto.randomUUID();
  const agents = ['ada', 'bob'].map((id) => ({ ...HUMAN, id, kind: 'command' as const }));
  const pairings = [{ a: 0, b: 1, begun: 0, wins_a: 0, wins_b: 0, draws: 0 }];
  const time = new Date().toISOString();
  const started = open(
    tournament_id,
    { agents: ['ada', 'bob'], pairs: 1, seed: 1 },
    { agents, pairings },
    time,
  );
  const log = new EventLog(nats.bus, TOURNAMENT_LOG);
  const after_seq = (await log.append(tournament_id, started, 0))!;
  const state = stateAfter(playOut([], { setup: setupOf({ tournament_id }) })[0]!);
  const lateAnswer = (): MoveAnswer => ({
    job: { state, seq: 1, receipt: '', owed_at: time },
    attempt: attemptOf({ cost_usd: 0.25 }),
    reading: null,
  });
  /** What an engine leaves behind when it dies after its first write. */
  const storeOnly = ({ attempt }: MoveAnswer) =>
    new EventLog(nats.bus, UNUSED_CALL_LOG).append(
      attempt.id,
      {
        ...envelope('game-engine', { id: attempt.id, subject: state.match_id, time }),
        type: 'agora.call.unused',
        data: {
          match_id: state.match_id,
          ply: 0,
          player: 'X',
          agent: 'ada',
          attempt,
          charge_to: { tournament_id, after_seq },
        },
      },
      0,
    );
  const spend = async () => (await log.last(tournament_id))?.event.data.entrants[0]?.spend;
  return { lateAnswer, storeOnly, spend };
}

async function startEngines() {
  const env = { NATS_URL: nats.serviceUrl, AGORA_LOG_LEVEL: 'silent' };
  for (const engine of await Promise.all([1, 2].map(() => startService(gameEngine, env)))) {
    onTestFinished(() => engine.stop());
    await vi.waitUntil(async () => !(await engine.check()), 30_000);
  }
}

async function untilFollowed() {
  const { lastSeq } = await new EventLog(nats.bus, UNUSED_CALL_LOG).range();
  const consumer = new LogConsumer(nats.bus, UNUSED_CALL_LOG, 'game-engine');
  await expect.poll(() => consumer.acknowledgedSeq()).toBe(lastSeq);
}

test('a call is charged once if the engine died after storing it, with or without a runner to repeat it', async () => {
  const { lateAnswer, storeOnly, spend } = await begin();
  const [orphaned, repeated] = [lateAnswer(), lateAnswer()];
  await storeOnly(orphaned);
  await storeOnly(repeated);
  await startEngines();
  await ask(nats.bus, ANSWER_MOVE, repeated);
  await untilFollowed();
  expect(await spend()).toMatchObject({ calls: 2, known_cost_usd: 0.5 });
});

test('answers that race each other and their repeats are each charged once, before they are acknowledged', async () => {
  const { lateAnswer, spend } = await begin();
  await startEngines();
  const answers = Array.from({ length: 8 }, lateAnswer);
  await Promise.all([...answers, ...answers].map((answer) => ask(nats.bus, ANSWER_MOVE, answer)));
  expect(await spend()).toMatchObject({ calls: 8, known_cost_usd: 2 });
  await untilFollowed();
  expect(await spend()).toMatchObject({ calls: 8 });
});
