import { z } from 'zod';
import { type LogSpec, PUBLIC_LOGS, SQUAD_LOG } from '#contracts';
import { packageVersion } from '#kit';

/** Builds the AsyncAPI 3 document for the public logs and the squad log from their schemas. */
export function asyncApiDocument(): object {
  const logs: readonly LogSpec<unknown>[] = [...PUBLIC_LOGS, SQUAD_LOG];
  const byStream = (describe: (log: LogSpec<unknown>) => object): object =>
    Object.fromEntries(logs.map((log) => [log.stream, describe(log)]));
  return {
    asyncapi: '3.0.0',
    info: {
      title: 'Agora events',
      version: packageVersion,
      description: 'CloudEvents 1.0 on NATS JetStream.',
    },
    defaultContentType: 'application/cloudevents+json',
    channels: byStream((log) => ({
      address: `${log.prefix}.{id}`,
      description: log.isClosed ? `${log.description} Closed to the outside login.` : log.description,
      'x-closed-to-outside-login': log.isClosed ?? false,
      parameters: { id: { description: 'The id of what the events are about.' } },
      messages: Object.fromEntries(eventSchemasOf(log.schema).map(messageOf)),
    })),
    operations: byStream((log) => ({ action: 'send', channel: { $ref: `#/channels/${log.stream}` } })),
  };
}

function eventSchemasOf(schema: z.core.$ZodType): z.ZodObject[] {
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(eventSchemasOf);
  return schema instanceof z.ZodObject ? [schema] : [];
}

function messageOf(schema: z.ZodObject): [string, object] {
  const name = String(schema.shape.type.value);
  // `io: 'input'` makes the schema allow unknown fields, which later releases may add.
  const payload = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
  return [name, { name, summary: schema.description, payload }];
}
