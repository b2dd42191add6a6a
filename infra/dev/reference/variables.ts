import { z } from 'zod';
import { serviceConfigSchema } from '#kit';
import { SERVICES } from '../../cli/commands/serve.ts';
import { variablesSchema } from '../../stack/settings.ts';
import { code, type Field, fieldsOf, inputTable, page, type Schema, table } from './markdown.ts';
import { OTHER_VARIABLES } from './other-variables.ts';

const INTRODUCTION = `An empty variable counts as unset. \`agora up\` hands each service its share of your environment, and supplies
the URLs that are marked as required. Compose passes on those in \`.env.example\`.

Other people's variables have pages of their own: the keys of [API models](api-models.md), [agent CLIs](agent-clis.md) and
[the Claude Agent SDK](agent-sdk.md), and OpenTelemetry's for [traces](traces.md). [Limits](limits.md) says what each limit refuses.`;

/** The environment variables that the command and each service read, as pairs of a heading and its variables. */
export async function variablesByReader(): Promise<[string, Field[]][]> {
  const shared = variablesOf(serviceConfigSchema);
  const isOwn = ({ name }: Field): boolean => !shared.some((field) => field.name === name);
  const readers: [string, Field[]][] = [
    ['The `agora` command', variablesOf(variablesSchema.pick({ AGORA_HOME: true, AGORA_TOOLS: true }))],
    ['Every service', shared],
  ];
  for (const [name, load] of Object.entries(SERVICES))
    readers.push([name, variablesOf((await load()).configSchema).filter(isOwn)]);
  return readers;
}

export async function variablesPage(): Promise<string> {
  const readers = await variablesByReader();
  return page(
    'Environment variables',
    INTRODUCTION,
    ...readers.flatMap(([reader, fields]) => [`## ${reader}`, inputTable('Variable', fields)]),
    ...Object.entries(OTHER_VARIABLES).flatMap(([reader, meanings]) => [
      `## ${reader}`,
      table(
        ['Variable', 'Meaning'],
        Object.entries(meanings).map(([name, meaning]) => [code(name), meaning]),
      ),
    ]),
  );
}

/** A schema's variables, with their parsed types, since every variable's input type is just text. */
function variablesOf(schema: z.ZodType): Field[] {
  return fieldsOf(z.toJSONSchema(schema, { io: 'output', unrepresentable: 'any' }) as Schema);
}
