import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { startService } from '#kit';
import { gateway } from '../../../services/gateway/admin.ts';
import { LOOPBACK, pickPort } from '../../stack/ports.ts';
import { code, type Field, fieldsOf, inputTable, page, type Schema } from './markdown.ts';

interface Body {
  content?: Record<string, { schema: Schema }>;
}

interface Operation {
  summary?: string;
  description?: string;
  security?: Record<string, string[]>[];
  parameters?: { in: string; name: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: Body;
  responses?: Record<string, Body>;
}

interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
}

const MAX_REPEATED_FIELDS = 5;

const INTRODUCTION = `A running gateway gives the same, with every field of each answer, at \`/api/docs\` and \`/api/openapi.json\`. "For" says who
may call a route once there is a [token](access.md). See also the [conventions and streams](api.md), and the routes of the
[rooms](rooms.md) and [A2A](a2a.md), which the gateway only passes on.`;

export async function routesPage(): Promise<string> {
  const groups = new Map<string, string[]>();
  const firstToGive = new Map<string, string>();
  for (const [path, operations] of Object.entries((await readOpenApi()).paths)) {
    const group = /^(\/api)?\/[^/]+/.exec(path)?.[0] ?? path;
    const blocks = Object.entries(operations).flatMap(([method, operation]) => {
      const route = code(`${method.toUpperCase()} ${path}`);
      return [`### ${route}`, ...requestBlocks(operation), answerText(route, operation, firstToGive)];
    });
    groups.set(group, [...(groups.get(group) ?? []), ...blocks]);
  }
  const contents = [...groups.keys()].map((group) => `[${code(group)}](#${group.replace(/[/.]/g, '')})`);
  const sections = [...groups].flatMap(([group, blocks]) => [`## ${code(group)}`, ...blocks]);
  return page('Routes', INTRODUCTION, contents.join(' · '), ...sections);
}

function requestBlocks(operation: Operation): string[] {
  const { summary, description, parameters = [], requestBody } = operation;
  const query = parameters
    .filter((parameter) => parameter.in === 'query')
    .map(({ name, schema, description, required = false }) => ({
      name,
      schema: { description, ...schema },
      isRequired: required,
    }));
  return [
    [`${summary}.`, description, `For ${callersOf(operation)}.`].filter(Boolean).join(' '),
    inputTable('Query', requiredFirst(query)),
    inputTable('Body', requiredFirst(fieldsOf(jsonOf(requestBody)))),
  ];
}

function requiredFirst(fields: Field[]): Field[] {
  return fields.toSorted((a, b) => Number(b.isRequired) - Number(a.isRequired));
}

function callersOf({ security = [] }: Operation): string {
  const callers = security.map(({ key, worker }) => {
    if (key) return `a key with ${key.map(code).join(', ')}`;
    return worker ? 'a worker' : 'the operator';
  });
  return callers.join(', or ') || 'anyone';
}

function jsonOf(body: Body | undefined): Schema {
  return body?.content?.['application/json']?.schema ?? {};
}

/** Lists a route's response fields. A long list appears once, and later routes refer to the first that has it. */
function answerText(route: string, { responses = {} }: Operation, firstToGive: Map<string, string>): string {
  const schema = jsonOf(Object.entries(responses).find(([status]) => status.startsWith('2'))?.[1]);
  const item = typeof schema.items === 'object' ? schema.items : null;
  const names = fieldsOf(item ?? schema).map(
    ({ name, isRequired }) => code(name) + (isRequired ? '' : ' (optional)'),
  );
  if (names.length === 0) return '';
  const list = names.join(', ');
  const first = firstToGive.get(list);
  if (!first && names.length > MAX_REPEATED_FIELDS) firstToGive.set(list, route);
  return `Gives ${item ? 'a list, each with ' : ''}${first ? `the fields under ${first}` : list}.`;
}

/** Starts a gateway to read its OpenAPI document. It needs no working NATS, so a socket that hangs up stands in. */
async function readOpenApi(): Promise<OpenApi> {
  const absentNats = createServer((socket) => socket.destroy()).listen(0, LOOPBACK);
  await once(absentNats, 'listening');
  const port = await pickPort();
  const running = await startService(gateway, {
    NATS_URL: `nats://${LOOPBACK}:${(absentNats.address() as AddressInfo).port}`,
    AGORA_PORT: String(port),
    AGORA_LOG_LEVEL: 'silent',
  });
  try {
    return (await (await fetch(`http://${LOOPBACK}:${port}/api/openapi.json`)).json()) as OpenApi;
  } finally {
    await running.stop();
    absentNats.close();
  }
}
