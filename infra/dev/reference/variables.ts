import { z } from 'zod';
import type { ServiceName } from '#contracts';
import { serviceConfigSchema } from '#kit';
import { a2aGateway } from '../../../services/a2a-gateway/admin.ts';
import { agentRunner } from '../../../services/agent-runner/admin.ts';
import { analyst } from '../../../services/analyst/admin.ts';
import { gameEngine } from '../../../services/game-engine/admin.ts';
import { gateway } from '../../../services/gateway/admin.ts';
import { history } from '../../../services/history/admin.ts';
import { playground } from '../../../services/playground/admin.ts';
import { squadCoordinator } from '../../../services/squad-coordinator/admin.ts';
import { variablesSchema } from '../../stack/settings.ts';
import { code, type Field, fieldsOf, inputTable, page, type Schema, table } from './markdown.ts';
import { OTHER_VARIABLES } from './other-variables.ts';

const SERVICES: Record<ServiceName, { configSchema: z.ZodType }> = {
  gateway,
  'game-engine': gameEngine,
  'agent-runner': agentRunner,
  history,
  analyst,
  'squad-coordinator': squadCoordinator,
  playground,
  'a2a-gateway': a2aGateway,
};

const INTRODUCTION = `An empty variable counts as unset. \`agora up\` hands each service its share of your environment, and supplies
the URLs that are marked as required. Compose passes on those in \`.env.example\`.

Other people's variables have pages of their own: the keys of [API models](api-models.md), [agent CLIs](agent-clis.md) and
[the Claude Agent SDK](agent-sdk.md), and OpenTelemetry's for [traces](traces.md). [Limits](limits.md) says what each limit refuses.`;

/** The variables of each reader that has a schema, under its heading. */
export function variablesByReader(): [string, Field[]][] {
  const shared = variablesOf(serviceConfigSchema);
  const isOwn = ({ name }: Field): boolean => !shared.some((field) => field.name === name);
  return [
    ['The `agora` command', variablesOf(variablesSchema.pick({ AGORA_HOME: true, AGORA_TOOLS: true }))],
    ['Every service', shared],
    ...Object.entries(SERVICES).map(([name, { configSchema }]): [string, Field[]] => [
      name,
      variablesOf(configSchema).filter(isOwn),
    ]),
  ];
}

export function variablesPage(): string {
  return page(
    'Environment variables',
    INTRODUCTION,
    ...variablesByReader().flatMap(([reader, fields]) => [`## ${reader}`, inputTable('Variable', fields)]),
    ...Object.entries(OTHER_VARIABLES).flatMap(([reader, meanings]) => [
      `## ${reader}`,
      table(
        ['Variable', 'Meaning'],
        Object.entries(meanings).map(([name, meaning]) => [code(name), meaning]),
      ),
    ]),
  );
}

/** Uses the schema's output types, since every variable's input type is just text. */
function variablesOf(schema: z.ZodType): Field[] {
  return fieldsOf(z.toJSONSchema(schema, { io: 'output', unrepresentable: 'any' }) as Schema);
}
