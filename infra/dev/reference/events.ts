import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { type LogSpec, PUBLIC_LOGS, SQUAD_LOG, streamDataSchemas } from '#contracts';
import { choicesOf, code, type Field, fieldsOf, outputTable, page, type Schema } from './markdown.ts';

const INTRODUCTION = `What is in the \`data\` of each [event on NATS](../guides/consume-events.md), and of each [server-sent event](api.md#server-sent-events) of
a match. A running gateway gives the former's whole schemas at \`/api/asyncapi.json\`. Tolerate new fields, event types and enum values.`;

export function eventsPage(): string {
  const streamed = Object.entries(streamDataSchemas).flatMap(([name, schema]) => [
    `### ${code(name)}`,
    outputTable(fieldsOf(jsonSchemaOf(schema))),
  ]);
  return page(
    'Event types',
    INTRODUCTION,
    ...[...PUBLIC_LOGS, SQUAD_LOG].flatMap(blocksOf),
    "## A match's server-sent events",
    ...streamed,
  );
}

function blocksOf({ stream, prefix, description, isClosed, schema }: LogSpec<unknown>): string[] {
  const events = choicesOf(jsonSchemaOf(schema)).map(({ description = '', properties }) => ({
    type: properties?.type?.const,
    description,
    fields: fieldsOf(properties?.data ?? {}, 1),
  }));
  const isShared = (field: Field): boolean =>
    events.every(({ fields }) => fields.some((other) => isDeepStrictEqual(other, field)));
  const shared = events[0]?.fields.filter(isShared) ?? [];
  return [
    `## ${code(stream)}`,
    `${description} On ${code(`${prefix}.<id>`)}${isClosed ? ', closed to the outside login' : ''}.`,
    shared.length > 0 ? 'Each has these, and those under its own name.' : '',
    outputTable(shared),
    ...events.flatMap(({ type, description, fields }) => [
      `### ${code(type)}`,
      description,
      outputTable(fields.filter((field) => !isShared(field))),
    ]),
  ];
}

function jsonSchemaOf(schema: z.ZodType): Schema {
  return z.toJSONSchema(schema, { io: 'input' }) as Schema;
}
