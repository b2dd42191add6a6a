import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '#harness/run';
import { childController, createLogger } from '#kit';
import { offerOfRole } from '../squad/roles/filled-role.ts';
import { parseAgentsFile } from './agents-file.ts';
import { Catalog } from './catalog.ts';
import { fillRoles } from './roles.ts';

const FILE = `agents:
  qwen: { kind: api, provider: openai-compatible, base_url: "http://127.0.0.1:9/v1", model: qwen3 }
  bot: { kind: command, command: [sh] }
squad:
  shell: true
  default: { agent: qwen, price: { call: 0 }, prompt: Be brief. }
  director: { model: claude-unlisted, context_tokens: 50_000 }
  writer: { prompt: Rhyme. }
  researcher:
    mcp:
      search: { url: "https://example.com/mcp", headers: { Authorization: "Bearer \${SESAME}" } }
      notes: { command: [node, notes.mjs] }
`;

function rolesIn(source: string, hostEnv: NodeJS.ProcessEnv = { SESAME: 'open-sesame' }) {
  const roles = fillRoles(parseAgentsFile(source, 'agora.yaml'), {
    folder: '.',
    hostEnv,
    detectLogin: false,
  });
  return Object.fromEntries(roles.map((role) => [role.role, role]));
}

test.each(['', 'squad:\n', 'squad:\n  writer:\n'])(
  'with %j, every role is on the SDK, with no shell',
  (source) => {
    const sdk = { driver: { kind: 'sdk', model: 'sonnet' }, shell: false };
    expect(Object.values(rolesIn(source))).toMatchObject(Array(5).fill(sdk));
  },
);

test("a role overrides the default key by key, but never takes another model's price", async () => {
  expect(await rolesIn(FILE).director?.contextLimit()).toMatchObject({ tokens: 50_000 });
  expect(rolesIn(FILE)).toMatchObject({
    director: {
      driver: { kind: 'sdk', model: 'claude-unlisted', hasPrice: false },
      systemPrompt: expect.stringMatching(/^You are the Director.*Be brief\.$/s),
    },
    writer: {
      driver: { kind: 'api', model: 'qwen3', hasPrice: true },
      limit: { scope: 'server', calls: 1 },
      shell: true,
      systemPrompt: expect.stringMatching(/^You are a writer Specialist(?!.*Be brief).*Rhyme\.$/s),
    },
  });
});

test.each([
  ['', ['researcher']],
  ['squad: { director: { web: true } }', ['director', 'researcher']],
  ['squad: { default: { web: false } }', []],
  [
    'squad: { default: { web: true }, writer: { web: false } }',
    ['director', 'researcher', 'analyst', 'general'],
  ],
])('with %j, the web is open to %j', (source, roles) => {
  expect(Object.values(rolesIn(source)).flatMap(({ role, web }) => (web ? role : []))).toEqual(roles);
});

test("an MCP server's key is filled in, and redacted", () => {
  const { researcher } = rolesIn(FILE);
  expect(researcher?.mcp).toEqual({
    search: { url: 'https://example.com/mcp', headers: { Authorization: 'Bearer open-sesame' } },
    notes: { command: ['node', 'notes.mjs'], env: {} },
  });
  expect(researcher?.redact('bad key open-sesame')).toBe('bad key [secret]');
});

test('a role whose variable is not set says so', async () => {
  const offers = await Promise.all(Object.values(rolesIn(FILE, {})).map(offerOfRole));
  expect(offers.slice(1, 3)).toMatchObject([
    { problem: expect.stringContaining('SESAME') },
    { problem: null },
  ]);
});

test.each([
  ['shell: true', 'shell: maybe', 'line 5: squad.shell: must be true or false'],
  [
    'agent: qwen',
    'agent: bot',
    'line 6: squad.default.agent: must be the id of an agent of kind api in this file, one of qwen',
  ],
  ['{ model: claude', '{ agent: qwen, model: claude', 'line 7: squad.director.agent: cannot go with "model"'],
  ['50_000', '50k', 'line 7: squad.director.context_tokens: must be a whole number from 256'],
  ['writer:', 'writers:', 'line 8: squad.writers: unknown key; did you mean "writer"?'],
  ['https://', '', 'line 11: squad.researcher.mcp.search.url: must be an http or https address'],
  ['[node, notes.mjs]', 'node notes.mjs', 'line 12: squad.researcher.mcp.notes.command: must be a list'],
  ['command: [node, notes.mjs]', '', 'line 12: squad.researcher.mcp.notes: needs either a command'],
])('%s written as "%s" is refused with its line', (right, wrong, message) => {
  expect(() => rolesIn(FILE.replace(right, wrong))).toThrow(message);
});

test('an edit is announced without a restart', async () => {
  const AGORA_CONFIG = join(scratchFolder('roles'), 'agora.yaml');
  writeFileSync(AGORA_CONFIG, '');
  const catalog = await Catalog.load({ AGORA_CONFIG, AGORA_DETECT_CLIS: false }, {}, []);
  const watching = childController();
  onTestFinished(() => watching.abort());
  void catalog.watch(createLogger('test', 'silent'), watching.signal);
  expect(catalog.readyRoles).toEqual([]);

  writeFileSync(AGORA_CONFIG, FILE);
  await expect
    .poll(() => catalog.readyRoles.map(({ role }) => role))
    .toEqual(['writer', 'analyst', 'general']);
  expect(catalog.listing.roles).toContainEqual({
    role: 'writer',
    engine: 'api',
    model: 'qwen3',
    usesSubscription: false,
    hasPrice: true,
    problem: null,
  });
});
