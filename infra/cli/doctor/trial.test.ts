import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type Answer, type ModelApi, startModelApi } from '#harness/model-api';
import { createSandbox, type Sandbox } from '#harness/sandbox';

const ANSWERS: Record<string, Answer> = {
  good: { text: '4' },
  unknown: { status: 404, message: 'No such model.' },
  curt: { text: 'Let me', isCutOff: true },
  rude: { text: '\u001b[2JNo.' },
  slow: 'hang',
};

let api: ModelApi;
let box: Sandbox;

beforeAll(async () => {
  api = await startModelApi(({ model }) => ANSWERS[model] ?? 'disconnect');
  const entry = (id: string, more: string) =>
    `  ${id}: { kind: api, provider: openai-compatible, base_url: "${api.url}", model: ${id}, ${more} }`;
  const entries = [
    entry('good', 'price: { input: 3, output: 15 }'),
    ...['unknown', 'curt', 'rude'].map((id) => entry(id, '')),
    entry('slow', 'timeout_ms: 500'),
    entry('keyless', 'api_key_env: MY_KEY'),
  ];
  box = await createSandbox({ agents: `agents:\n${entries.join('\n')}` });
});
afterAll(() => Promise.all([api?.stop(), box?.dispose()]));

test('no model is called by plain doctor, or when an id is wrong', async () => {
  const [plain, wrong] = await Promise.all([
    box.agora('doctor'),
    box.agora('doctor', '--try', 'good', 'god'),
  ]);
  expect(plain.stdout).toMatch(/warn +Agent keyless +MY_KEY is not set/);
  expect(wrong).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('no agent "god"') });
  expect(api.calls).toEqual([]);
});

test('each agent moves, or is told what to fix', async () => {
  const { exitCode, stdout, stderr } = await box.agora('doctor', '--try');
  expect(exitCode).toBe(1);
  expect(stderr).toContain('may cost money');
  expect(stdout).toMatch(/^ok +good +column 4; .*s; 120 tokens in, 7 out; \$0.000465/m);
  expect(stdout).toMatch(/^fail +unknown .*Check "model"/m);
  expect(stdout).toMatch(/^fail +curt .*Raise "max_tokens"/m);
  expect(stdout).toMatch(/^fail +rude .*\n +Reply: \\u001b\[2JNo\.\n.*cost unknown/m);
  expect(stdout).toMatch(/^fail +slow .*Raise "timeout_ms"/m);
  expect(stdout).toMatch(/^fail +keyless +MY_KEY is not set/m);
});

test('those named are tried, as JSON', async () => {
  const { exitCode, stdout } = await box.agora('doctor', '--try', 'good', '--json');
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject([{ agent: 'good', column: 4, attempt: { cost_usd: 0.000465 } }]);
});

describe("a squad's role", () => {
  const call = { id: 'a', type: 'function', function: { name: 'listTasks', arguments: '{}' } };
  const calling: Answer = {
    body: {
      choices: [{ message: { tool_calls: [call] } }],
      usage: { prompt_tokens: 2000, completion_tokens: 5 },
    },
  };

  test.each<[string, Answer, Answer, RegExp]>([
    [
      'calls a tool and takes its result',
      calling,
      { text: 'Done' },
      /^ok +Role director +m called listTasks .*2120 tokens in, 12 out/m,
    ],
    ['only talks', { text: '4' }, { text: '4' }, /^fail +Role director .*answered in words/m],
    [
      'writes its call as text',
      { text: '{"name":"listTasks"}' },
      { text: '4' },
      /^fail +Role director .*tool calls as text/m,
    ],
    [
      "is refused the tool's result",
      calling,
      { status: 400, message: 'Bad tool_call_id' },
      /^fail +Role director .*Bad tool_call_id/m,
    ],
  ])('that %s is tried with its agent', async (_, first, second, finding) => {
    const server = await startModelApi(({ tools, body }) =>
      tools.length === 0 ? { text: '4' } : body.includes('"role":"tool"') ? second : first,
    );
    const agent = { kind: 'api', provider: 'openai-compatible', base_url: server.url, model: 'm' };
    const own = await createSandbox({
      agents: JSON.stringify({ agents: { agent }, squad: { default: { agent: 'agent' } } }),
    });
    onTestFinished(() => Promise.all([server.stop(), own.dispose()]).then(() => {}));
    const { stdout } = await own.agora('doctor', '--try');
    expect(stdout).toMatch(/^ok +agent +column 4/m);
    expect(stdout).toMatch(finding);
    expect(stdout.match(/Role /g)).toHaveLength(1);
  });
});
