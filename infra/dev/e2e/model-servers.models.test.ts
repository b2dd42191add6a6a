/** The whole stack on real model servers. The wire format, the templates and the token counts are theirs. */
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import type { Rating } from '#contracts';
import { Arena } from '#harness/arena';
import { Exam } from '#harness/exams';
import { Mission } from '#harness/missions';
import { type ModelServer, startLlamaCpp, startOllama } from '#harness/models/servers';
import { MISSION_CALLS } from '#harness/models/tiny-model';
import { type Stack, startStack } from '#harness/stack';
import { Tournament } from '#harness/tournaments';

/** It names a column, which must not be taken for the move. */
const THOUGHT = 'I will play column 3.';
const MODEL = { thought: THOUGHT, toolCalls: MISSION_CALLS };
const CONTEXT_TOKENS = 32_768;
/** The template's markers and the two roles' names, around a prompt. */
const TEMPLATE_TOKENS = 19;
/** `<think>`, the thought, `</think>`, the column and the end of the message. */
const REPLY_TOKENS = 5;
/** A dollar for every million tokens. */
const PRICE = { input: 1, output: 1 };

describe.each([
  { name: 'llama.cpp', start: () => startLlamaCpp({ ...MODEL, contextTokens: CONTEXT_TOKENS }) },
  {
    name: 'Ollama',
    start: () => startOllama({ ...MODEL, env: { OLLAMA_CONTEXT_LENGTH: `${CONTEXT_TOKENS}` } }),
  },
])('on $name', ({ start }) => {
  let server: ModelServer;
  let stack: Stack;
  let arena: Arena;

  beforeAll(async () => {
    server = await start();
    const config = {
      agents: { tiny: { ...server.agent, price: PRICE } },
      squad: { default: { agent: 'tiny' } },
    };
    stack = await startStack({ agents: stringify(config), without: [] });
    arena = new Arena(stack.url);
  });
  afterAll(() => Promise.all([stack?.stop(), server?.stop()]));

  test('a tournament is played, graded and rated, with its tokens counted', async () => {
    const tournament = await Tournament.start(arena, { agents: ['tiny', 'greedy'], pairs: 3, seed: 1 });
    const { spend } = await tournament.until({ status: 'finished', played: 6 });
    await expect.poll(() => tournament.matches()).toMatchObject(Array(6).fill({ rated: true }));
    const matches = await Promise.all((await tournament.matches()).map(({ id }) => arena.graded(id)));
    // A model that picks at random may forfeit a game on full columns, but never all six.
    expect(matches.map(({ reason }) => reason)).toContain('connect_four');

    const turns = matches.flatMap((match) => match.turns).filter(({ agent }) => agent === 'tiny');
    for (const { column, grade, attempts } of turns.filter((turn) => turn.column !== null)) {
      expect(attempts.at(-1)?.reply).toBe(String(column));
      expect(grade).not.toBeNull();
    }

    const attempts = turns.flatMap((turn) => turn.attempts);
    let totalTokens = 0;
    for (const { prompt, tokens, fault } of attempts) {
      const input = Buffer.byteLength(prompt ?? '') + TEMPLATE_TOKENS;
      expect(tokens).toMatchObject({ input, output: REPLY_TOKENS });
      expect(fault?.kind).toBeOneOf([undefined, 'column_full']);
      totalTokens += input + REPLY_TOKENS;
    }
    expect(spend).toMatchObject({ calls: attempts.length, unpriced_calls: 0 });
    expect(spend.known_cost_usd).toBeCloseTo(totalTokens / 1e6, 8);

    await expect
      .poll(async () =>
        (await arena.json<Rating[]>('/api/leaderboard')).find(({ agent }) => agent === 'tiny'),
      )
      .toMatchObject({ games: 6, graded_games: 6, rating: expect.any(Number) });
  }, 240_000);

  test('an exam is scored with its tokens counted, and a second one reuses its answers', async () => {
    const request = { agents: ['tiny'], positions: 20, seed: 1 };
    const exam = await Exam.start(arena, request);
    const { spend, results } = await exam.until({ status: 'finished', answered: 20 });
    let totalTokens = 0;
    for (const { attempt, column, outcome, position } of await exam.answers()) {
      const input = Buffer.byteLength(attempt.prompt ?? '') + TEMPLATE_TOKENS;
      expect(attempt).toMatchObject({ reply: String(column), tokens: { input, output: REPLY_TOKENS } });
      expect(outcome).toBeOneOf(
        position.best_columns.includes(column ?? -1) ? ['right'] : ['wrong', 'illegal'],
      );
      totalTokens += input + REPLY_TOKENS;
    }
    expect(spend).toMatchObject({ calls: 20, unpriced_calls: 0 });
    expect(spend.known_cost_usd).toBeCloseTo(totalTokens / 1e6, 8);

    const again = await Exam.start(arena, request);
    await again.until({
      status: 'finished',
      spend: { calls: 0 },
      results: [{ reused: 20, score: results[0]?.score }],
    });
  }, 240_000);

  test('a Director calls a tool, is sent its result, and completes the mission', async () => {
    const started = await Mission.start(arena);
    const mission = await started.atRest();

    // The model makes its last call only when the prompt holds a tool's result.
    const { first, last } = MISSION_CALLS;
    expect(mission).toMatchObject({ status: 'completed', result: last.arguments.result });
    const file = await arena.get(`${started.route}/files/${first.arguments.file_path}`);
    expect(await file.text()).toBe(first.arguments.content);
    expect(mission).toMatchObject({ modelCalls: 2, lostCalls: 0, caveats: [] });
    // The estimate for a server that reports nothing, four characters to a token, would be under 7,000.
    expect(mission.tokensUsed).toBeGreaterThan(15_000);
    expect(mission.spentUsd).toBeCloseTo(mission.tokensUsed / 1e6, 8);
  });
});
