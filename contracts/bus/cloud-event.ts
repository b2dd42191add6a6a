import { z } from 'zod';

const envelopeSchema = z.object({
  specversion: z.literal('1.0'),
  id: z.string().describe('The same for every delivery of one event.'),
  source: z.string(),
  subject: z.string().describe('The id of what the event is about.'),
  time: z.iso.datetime(),
  datacontenttype: z.literal('application/json'),
});
export type Envelope = z.infer<typeof envelopeSchema>;

type CloudEventSchema<Type extends string, Data extends z.ZodType> = z.ZodObject<
  typeof envelopeSchema.shape & { type: z.ZodLiteral<Type>; data: Data }
>;

/** The schema of one type of event, as CloudEvents 1.0 in JSON. */
export function cloudEventSchema<Type extends string, Data extends z.ZodType>(
  type: Type,
  data: Data,
): CloudEventSchema<Type, Data> {
  return z.object({ ...envelopeSchema.shape, type: z.literal(type), data });
}

export function envelope(service: string, about: Pick<Envelope, 'id' | 'subject' | 'time'>): Envelope {
  return { specversion: '1.0', source: `/agora/${service}`, datacontenttype: 'application/json', ...about };
}
