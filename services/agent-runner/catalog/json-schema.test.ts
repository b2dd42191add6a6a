import { readFileSync } from 'node:fs';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseAgentsFile } from './agents-file.ts';
import { agentsFileJsonSchema } from './json-schema.ts';

const schema = JSON.parse(JSON.stringify(agentsFileJsonSchema()));
const validate = new AjvJsonSchemaValidator().getValidator(schema);

function loads(source: string) {
  try {
    return Boolean(parseAgentsFile(source, 'agora.yaml'));
  } catch {
    return false;
  }
}

const api = (more: string) => `agents: { a: { kind: api, provider: openai, model: m, ${more} } }`;

test.each([
  [true, ''],
  [true, 'version: 1\nagents:\nsquad:'],
  [true, readFileSync('agents/agora.yaml', 'utf8')],
  [
    true,
    'agents: { a: { kind: command, command: [sleep, 5], env: { DEPTH: 8, FAST: true }, timeout_ms: 500 } }',
  ],
  [true, 'agents: { a: { kind: cli, cli: claude }, b: { kind: a2a, url: "https://agent.example/" } }'],
  [true, api('temperature: 0.5, max_tokens: 9, concurrency: 2, price: { input: 1.5, output: 2 }')],
  [true, 'squad: { shell: true, writer: { context_tokens: 5000, mcp: { files: { command: [serve] } } } }'],
  [false, 'agent: {}'],
  [false, 'version: 2'],
  [false, 'agents: { "a b": { kind: cli, cli: claude } }'],
  [false, 'agents: { a: { kind: cli, cli: vim } }'],
  [false, 'agents: { a: { kind: command } }'],
  [false, 'agents: { a: { kind: command, command: python3 bot.py } }'],
  [false, api('temperature: 3')],
  [false, api('max_tokens: 1.5')],
  [false, api('timeout_ms: 5')],
  [false, api('price: { cal: 1 }')],
  [false, 'squad: { shell: maybe }'],
])('an editor and a runner both say %s to %j', (isRight, source) => {
  expect([validate(parse(source)).valid, loads(source)]).toEqual([isRight, isRight]);
});

test('every key is described', () => {
  const keys: [string, { description?: string }][] = [];
  JSON.stringify(schema, (name, value) => {
    if (name === 'properties') keys.push(...Object.entries<object>(value));
    return value;
  });
  expect(keys.length).toBeGreaterThan(40);
  expect(keys.filter(([, { description }]) => !description).map(([key]) => key)).toEqual([]);
});
