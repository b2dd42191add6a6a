import { isDeepStrictEqual } from 'node:util';
import { agentsFileJsonSchema } from '../../../services/agent-runner/admin.ts';
import { choicesOf, code, type Field, fieldsOf, inputTable, page, type Schema } from './markdown.ts';

const INTRODUCTION = `Every key of the file that names your [agents](agents.md) and fills a [squad's roles](squad-models.md). \`agora init\`
writes one, with this schema beside it for editors. A key with nothing behind it reads as if it were not there.`;

export function agoraYamlPage(): string {
  const file = plain(agentsFileJsonSchema() as Schema);
  const kinds = choicesOf(entryOf(keyOf(file, 'agents'))).map((kind) => ({
    name: kind.properties?.kind?.const,
    fields: fieldsOf(kind, 1).filter(({ name }) => name !== 'kind'),
  }));
  const isShared = (field: Field): boolean =>
    kinds.every(({ fields }) => fields.some((other) => isDeepStrictEqual(other, field)));
  const squad = keyOf(file, 'squad');
  const role = keyOf(squad, 'default');
  const keys = (fields: Field[]): string => inputTable('Key', fields);
  return page(
    '`agora.yaml`',
    INTRODUCTION,
    keys(fieldsOf(file)),
    '## Every agent',
    `Each has a \`kind\`, which is one of ${kinds.map(({ name }) => code(name)).join(', ')}, and may have these.`,
    keys(kinds[0]?.fields.filter(isShared) ?? []),
    ...kinds.flatMap(({ name, fields }) => [
      `## ${code(`kind: ${name}`)}`,
      keys(fields.filter((field) => !isShared(field))),
    ]),
    '## `squad`',
    keys(fieldsOf(squad)),
    '## A role',
    keys(fieldsOf(role, 1)),
    "## A role's MCP server",
    keys(fieldsOf(entryOf(keyOf(role, 'mcp')))),
  );
}

/** Keeps only the first type of each union. The others, such as null for a blank section, are only for editors. */
function plain(schema: Schema): Schema {
  return JSON.parse(JSON.stringify(schema), (key, value) =>
    key === 'type' && Array.isArray(value) ? value[0] : value,
  );
}

function keyOf(schema: Schema, name: string): Schema {
  return fieldsOf(schema).find((field) => field.name === name)?.schema ?? {};
}

/** What each entry of a mapping holds. */
function entryOf(mapping: Schema): Schema {
  return (
    choicesOf(mapping)
      .map(({ additionalProperties }) => additionalProperties)
      .find((entry) => typeof entry === 'object') ?? {}
  );
}
