import { z } from 'zod';
import {
  amendmentSchema,
  answerSchema,
  CREATE_MISSION,
  checkpointSchema,
  DELETE_MISSION,
  LIST_ACTIVITY,
  LIST_CHECKPOINTS,
  LIST_MESSAGES,
  LIST_MISSIONS,
  type Listing,
  MAX_TITLE_CHARS,
  type MissionSummary,
  messageSchema,
  missionCreatedSchema,
  missionDeletedSchema,
  missionRequestSchema,
  missionSummarySchema,
  missionViewSchema,
  type Paging,
  pagingSchema,
  type RequestSpec,
  type Result,
  raisedLimitsSchema,
  STEER_MISSION,
  type StoredKey,
  squadAgentIdSchema,
  squadEventSchema,
} from '#contracts';
import { ask } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { MAX_TEXT_BODY_BYTES } from '../../http/json-body.ts';
import { pageOf } from '../../http/paging.ts';
import { missionParamsSchema as params } from '../../http/params.ts';
import { askOrThrow, valueOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';
import { reserveForResume, withMissionBudget } from '../../keys/missions.ts';
import { readMissionView } from '../../squad/read.ts';
import { decodeUploads, MAX_UPLOAD_BODY_BYTES, stageFiles } from '../../squad/uploads.ts';

type Command = z.infer<typeof STEER_MISSION.input>['command'];

/** Asks the squad-coordinator to start a mission. A caller with a key must have the budget for the mission. */
export function startMission(
  gateway: Gateway,
  key: StoredKey | null,
  mission: z.infer<typeof CREATE_MISSION.input>,
): Promise<Result<z.infer<typeof CREATE_MISSION.output>>> {
  if (!key) return ask(gateway.bus, CREATE_MISSION, mission);
  return withMissionBudget(gateway, key, mission, (defaultBudgetUsd) =>
    ask(gateway.bus, CREATE_MISSION, { ...mission, defaultBudgetUsd }),
  );
}

export function missionRoutes(server: Server, gateway: Gateway): void {
  const { bus } = gateway;
  steeringRoutes(server, gateway);
  recordRoutes(server, gateway);

  server.post(
    '/api/missions',
    route({
      summary: 'Start a mission',
      headers: idempotencyHeadersSchema,
      body: missionRequestSchema,
      returns: missionCreatedSchema,
      bodyLimit: MAX_UPLOAD_BODY_BYTES,
    }),
    (request) => {
      const { goal, files: uploads, ...limits } = request.body;
      const decoded = valueOrThrow(decodeUploads(uploads));
      return createOnce(bus, request, async (missionId) => {
        const files = await stageFiles(bus, missionId, decoded);
        const mission = { missionId, goal, limits, files, owner: request.key?.id ?? null };
        return valueOrThrow(await startMission(gateway, request.key, mission));
      });
    },
  );

  server.get(
    '/api/missions',
    route({
      summary: 'Missions, newest first',
      querystring: pagingSchema,
      returns: z.array(missionSummarySchema),
    }),
    async ({ query, key }, reply) =>
      pageOf(reply, await ask(bus, LIST_MISSIONS, { ...query, owner: key?.id })),
  );

  server.get(
    '/api/missions/:id',
    route({
      summary: 'A mission as it stands, with its agents and tasks',
      params,
      returns: missionViewSchema,
    }),
    (request) => readMissionView(bus, request.params.id),
  );

  server.delete(
    '/api/missions/:id',
    route({
      summary: 'Delete a mission for good, with its files, transcripts, mail and events',
      params,
      returns: missionDeletedSchema,
    }),
    ({ params: { id } }) => askOrThrow(bus, DELETE_MISSION, { missionId: id }),
  );
}

function steeringRoutes(server: Server, gateway: Gateway): void {
  const { bus } = gateway;
  const steer = <Body>(
    action: Command['action'],
    summary: string,
    body: z.ZodType<Body>,
    commandOf: (body: Body) => Command,
  ): void => {
    const options = route({
      summary,
      params,
      headers: idempotencyHeadersSchema,
      body,
      returns: missionSummarySchema,
      bodyLimit: MAX_TEXT_BODY_BYTES,
    });
    server.post(`/api/missions/:id/${action}`, options, (request) => {
      const missionId = request.params.id;
      const command = commandOf(request.body as Body);
      const send = async (commandId: string): Promise<MissionSummary> => {
        if (request.key && command.action === 'resume') {
          valueOrThrow(await reserveForResume(gateway, request.key, missionId, command.limits));
        }
        return askOrThrow(bus, STEER_MISSION, { missionId, commandId, command });
      };
      return createOnce(bus, request, send, missionId);
    });
  };
  const nothing = z.strictObject({}).nullish();
  steer('amend', 'Change its goal', amendmentSchema, (body) => ({ action: 'amend', ...body }));
  steer('answer', "Answer an agent's question", answerSchema, (body) => ({ action: 'answer', ...body }));
  steer('pause', 'Make no more model calls', nothing, () => ({ action: 'pause' }));
  steer('cancel', 'End it, and its open tasks', nothing, () => ({ action: 'cancel' }));
  steer('resume', 'Go on, perhaps with raised limits', raisedLimitsSchema.nullish(), (limits) => ({
    action: 'resume',
    limits: limits ?? {},
  }));
}

function recordRoutes(server: Server, { bus }: Gateway): void {
  const list = <Query extends Paging, Item>(
    path: string,
    summary: string,
    querystring: z.ZodType<Query>,
    spec: RequestSpec<Query & { missionId: string }, Listing<Item>>,
    itemSchema: z.ZodType,
  ): void => {
    const options = route({ summary, params, querystring, returns: z.array(itemSchema) });
    server.get(`/api/missions/:id/${path}`, options, async ({ params: { id }, query }, reply) =>
      pageOf(reply, await ask(bus, spec, { missionId: id, ...(query as Query) })),
    );
  };
  const ofThread = pagingSchema.extend({ threadId: z.string().max(MAX_TITLE_CHARS).optional() });
  const ofAgent = pagingSchema.extend({ agentId: squadAgentIdSchema.optional() });
  list('messages', "A mission's mail, newest first", ofThread, LIST_MESSAGES, messageSchema);
  list('checkpoints', "A mission's checkpoints, newest first", ofAgent, LIST_CHECKPOINTS, checkpointSchema);
  list(
    'activity',
    "What a mission's agents have said and done, newest first",
    ofAgent,
    LIST_ACTIVITY,
    squadEventSchema,
  );
}
