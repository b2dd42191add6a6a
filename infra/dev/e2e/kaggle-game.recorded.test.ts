/** A real game of Gemini 3 Flash Preview against itself, from the Connect Four test replay in Kaggle's environments. */
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { boardText, movesSchema, playerAt } from '#contracts';
import { Arena } from '#harness/arena';
import { startLightStack } from '#harness/light-stack';
import { startModelApi } from '#harness/model-api';
import { readReply } from '../../../services/agent-runner/moves/reply/read-reply.ts';

const PRICE = { input: 0.5, output: 3 };

const turnSchema = z.object({
  moves: movesSchema,
  column: z.int(),
  reply: z.string(),
  usage: z.object({ prompt_tokens: z.int(), completion_tokens: z.int(), total_tokens: z.int() }),
});
const file = process.env.AGORA_KAGGLE_GAME;
if (!file) throw new Error('Set AGORA_KAGGLE_GAME to the recorded game: see docs/reference/replies.md.');
const TURNS = readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .map((line) => turnSchema.parse(JSON.parse(line)));

/** The recorded server counted reasoning only in `total_tokens`. */
const TOKENS = TURNS.map(({ usage }) => ({
  input: usage.prompt_tokens,
  output: usage.total_tokens - usage.prompt_tokens,
}));

test('the game is played move for move, and every token is counted', async () => {
  const api = await startModelApi(({ body }) => {
    const turn = TURNS.find(({ moves }) => body.includes(JSON.stringify(boardText(moves)).slice(1, -1)));
    if (!turn) return { status: 400, message: 'The game never reached this position.' };
    const choices = [
      { index: 0, finish_reason: 'stop', message: { role: 'assistant', content: turn.reply } },
    ];
    return { raw: JSON.stringify({ id: 'c', model: 'recorded', choices, usage: turn.usage }) };
  });
  onTestFinished(api.stop);
  const agent = {
    kind: 'api',
    provider: 'openai-compatible',
    model: 'recorded',
    base_url: `${api.url}/v1`,
    price: PRICE,
  };
  const agents = JSON.stringify({ agents: { first: agent, second: agent } });
  const stack = await startLightStack({ agents, without: ['mongodb', 'analyst'] });
  onTestFinished(stack.stop);
  const arena = new Arena(stack.url);

  const match = await arena.play('first', 'second');
  const moves = TURNS.map(({ column }) => column);
  expect(match).toMatchObject({ moves, reason: 'connect_four', winner: 'second', rated: true });
  expect(match.turns.map(({ attempts }) => attempts)).toMatchObject(
    TURNS.map(({ reply }, ply) => [{ reply, tokens: TOKENS[ply] }]),
  );
  expect(api.calls).toHaveLength(TURNS.length);

  const row = await arena.json<Record<string, number>>('/api/export?format=jsonl');
  for (const [parity, side] of ['a', 'b'].entries()) {
    const own = TOKENS.filter((_, ply) => ply % 2 === parity);
    const [input, output] = [
      own.reduce((sum, each) => sum + each.input, 0),
      own.reduce((sum, each) => sum + each.output, 0),
    ];
    expect([row[`input_tokens_${side}`], row[`output_tokens_${side}`]]).toEqual([input, output]);
    expect(row[`cost_usd_${side}`]).toBeCloseTo((input * PRICE.input + output * PRICE.output) / 1e6, 9);
  }
});

test('without their "Final Answer" lines, most replies are still read, and none wrongly', () => {
  const read = TURNS.flatMap(({ reply, column, moves }) => {
    const reading = readReply(reply.replace(/Final Answer: \d\s*$/, ''), playerAt(moves.length));
    return 'column' in reading ? [{ read: reading.column, played: column }] : [];
  });
  expect(read.filter((each) => each.read !== each.played)).toEqual([]);
  expect(read.length).toBeGreaterThanOrEqual(14);
});
