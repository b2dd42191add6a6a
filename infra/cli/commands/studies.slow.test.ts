/** `agora exam` and `agora compare`, budgets and manifests, as a user runs them. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { type LightStack, startLightStack } from '#harness/light-stack';

const TOKEN = 'a-token-that-is-long-enough-to-be-used';
const bot = (script: string, rest = {}) => ({ kind: 'command', command: ['sh', script], ...rest });
const AGENTS = {
  centre: bot('column.sh', { env: { COLUMN: '3' }, price: { call: 0.01 }, timeout_ms: 50_000 }),
  edge: bot('column.sh', { env: { COLUMN: '0' }, price: { call: 0.02 } }),
  crasher: bot('crash.sh'),
  other: bot('crash.sh', { env: { OTHER: '1' } }),
};

let stack: LightStack;
const agora = (line: string) => stack.agora(...line.split(' '));
const json = async (line: string) => JSON.parse((await agora(`${line} --json`)).stdout);
const pathOf = (name: string) => join(stack.dir, name);
const configIdOf = async (id: string) => {
  const roster = await (await fetch(`${stack.url}/api/roster`)).json();
  return roster.find((agent) => agent.id === id)?.config_id;
};

beforeAll(async () => {
  stack = await startLightStack({
    without: ['mongodb', 'analyst'],
    env: { AGORA_TOKEN: TOKEN },
    agents: stringify({ agents: AGENTS }),
    files: { 'column.sh': 'echo $COLUMN', 'crash.sh': 'echo "KeyError: board" >&2; exit 1' },
  });
});
afterAll(() => stack?.stop());

test('an exam fits its budget, and an agent joins later without paying for the others', async () => {
  const first = await agora('exam centre crasher --budget 1');
  expect(first).toMatchObject({ exitCode: 64, stderr: expect.stringContaining('price for "crasher"') });

  const { exitCode, stdout } = await agora('exam centre minimax --budget 0.205 --seed 5');
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/buys 20 positions.*40 of 40 answered · finished.*by level.*by theme.*seed was 5/s);
  const hint = /agora (exam .*NEW-AGENT.*)/.exec(stdout)?.[1] ?? '';
  const later = await agora(`${hint.replace('NEW-AGENT', 'crasher')} --format csv`);
  expect(later.stderr).toMatch(
    /20 answers came from earlier exams.*crasher crashed. The program.* 1.*KeyError: board/s,
  );
  expect(later.stdout.split('\n')).toHaveLength(4);
  expect(await json('exam show latest')).toMatchObject({ spend: { calls: 20, known_cost_usd: 0 } });
  expect(await json('void latest')).toMatchObject({ kind: 'exam', voided: true });
});

test('a table of an exam that paused at its cap says that it is provisional', async () => {
  const paused = await agora('exam edge --positions 6 --max-calls 3 --format latex');
  expect(paused).toMatchObject({
    exitCode: 2,
    stdout: expect.stringContaining('Provisional: the exam is paused'),
  });
  const resumed = await agora('exam resume latest --no-max-calls --format markdown');
  expect(resumed).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^\| Rank \| Agent.*\/6 /s) });
  expect(resumed.stdout).not.toContain('†');
});

test('a run that paused at a cap names the option that raises it', async () => {
  const { stdout } = await agora('compare centre edge --fresh --max-calls 2');
  expect(stdout).toMatch(/and took 2 calls\.\n.*compare resume \S+` with a higher --max-calls\./s);
  const atCost = await agora('exam edge --fresh --max-cost 0.02');
  expect(atCost.stdout).toMatch(/exam resume \S+` with a higher --max-cost\./);
});

test('the hint for a paused gate repeats its requirement', async () => {
  const { stdout } = await agora('compare centre edge --fresh --max-calls 2 --require better');
  expect(stdout).toMatch(/compare resume \S+ --require better` with a higher --max-calls\./);
});

test.each([
  ['exam', '--positions 2', '--positions 2'],
  ['tournament', '--pairs 1', '--games --pairs 1'],
])('the latest %s is not a comparison that was run after it', async (command, size, comparisonSize) => {
  const { id } = await json(`${command} greedy random ${size}`);
  const comparison = await json(`compare greedy random ${comparisonSize}`);
  expect(await json(`${command} show latest`)).toMatchObject({ id });
  expect((await agora(`export --${command} latest`)).stdout).toContain(id);
  expect(await json('compare show latest')).toMatchObject({ id: comparison.id });
});

test("a manifest's cap that is too low is named before the run starts, also with --json", async () => {
  await agora('exam centre --positions 4 --fresh --max-cost 0.02');
  await agora('exam manifest latest --output capped.json');
  const warning = /past the cap, so the exam will probably pause before its end\. .*--max-cost/;
  expect((await agora('exam --manifest capped.json --estimate')).stdout).toMatch(warning);
  expect((await agora('exam --manifest capped.json --json')).stderr).toMatch(warning);
});

test.each([
  ['exam centre --positions 5001', /^positions is a whole number from 1 to 5000/],
  ['report --exam latest --output study.pdf', /A report is an HTML file/],
])('agora %s is refused in plain words', async (line, message) => {
  expect(await agora(line)).toMatchObject({ exitCode: 64, stderr: expect.stringMatching(message) });
});

test('a gate passes only on its verdict, and never if A crashed', async () => {
  const passed = await agora('compare minimax random --seed 1 --require better --json');
  expect(passed.exitCode).toBe(0);
  expect(JSON.parse(passed.stdout)).toMatchObject({ verdict: 'better', gate: { passed: true } });
  for (const [line, reason] of [
    ['crasher other --positions 5', /KeyError: board.*not met: crasher crashed 5 times/s],
    ['crasher random --games --pairs 1', /KeyError: board.*not met: crasher crashed 2 times/s],
    ['centre edge --max-calls 2', /not met: the comparison is paused/],
  ] as const) {
    const failed = await agora(`compare ${line} --require not-worse`);
    expect(failed).toMatchObject({ exitCode: 3, stderr: expect.stringMatching(reason) });
  }
  expect((await agora('compare minimax random --require better --detach')).exitCode).toBe(64);
});

test.each([
  ['tournament', 'greedy random --pairs 2 --gauntlet --timeout 70'],
  ['exam', 'greedy random --positions 10'],
  ['compare', 'greedy random --games --pairs 2 --margin 7'],
])('agora %s runs its manifest again, to the same result', async (command, words) => {
  const outcomeOf = ({ standings, results, difference }) =>
    difference ?? (standings ?? results).map(({ agent, score }) => [agent, score]);
  const first = await json(`${command} ${words}`);
  await agora(`${command} manifest latest --output run.json`);
  const again = await json(`${command} --manifest run.json`);
  expect(again.id).not.toBe(first.id);
  expect(outcomeOf(again)).toEqual(outcomeOf(first));
  const { id, started_at, ...manifest } = JSON.parse(readFileSync(pathOf('run.json'), 'utf8'));
  expect(await json(`${command} manifest latest`)).toMatchObject(manifest);
});

test('a manifest refuses other agents, and the settings that it shows bring them back', async () => {
  const max_cost_usd = (await json('tournament centre edge --pairs 3 --estimate')).cost_usd + 0.1;
  const { tournament_id, sized } = await json(`tournament centre edge --budget ${max_cost_usd} --detach`);
  expect(sized).toEqual({ pairs: 3, max_cost_usd });
  expect((await fetch(`${stack.url}/api/tournaments/${tournament_id}/manifest`)).status).toBe(401);
  await agora('tournament cancel latest');
  await agora('tournament manifest latest --output paid.json');

  const recorded = await configIdOf('centre');
  writeFileSync(
    pathOf('agora.yaml'),
    stringify({ agents: { centre: { ...AGENTS.centre, env: { COLUMN: '4' } } } }),
  );
  await expect.poll(() => configIdOf('edge')).toBeUndefined();
  const { exitCode, stderr } = await agora('tournament --manifest paid.json');
  expect(exitCode).toBe(64);
  expect(stderr).toMatch(/env.COLUMN is "4" here and "3" in the manifest.*"edge" is missing/s);

  writeFileSync(pathOf('agora.yaml'), stderr.slice(stderr.indexOf('agents:')));
  await expect.poll(() => configIdOf('centre')).toBe(recorded);
  expect(await agora('tournament --manifest paid.json --estimate')).toMatchObject({
    exitCode: 0,
    stderr: '',
  });
});
