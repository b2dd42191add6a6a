import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import {
  amendmentSchema,
  answerSchema,
  checkpointSchema,
  DELETE_MISSION,
  LIST_ACTIVITY,
  LIST_CHECKPOINTS,
  LIST_MESSAGES,
  LIST_MISSIONS,
  MAX_TITLE_CHARS,
  type MissionSummary,
  messageSchema,
  missionCreatedSchema,
  missionDeletedSchema,
  missionRequestSchema,
  missionSummarySchema,
  missionViewSchema,
  pagingSchema,
  raisedLimitsSchema,
  STEER_MISSION,
  squadAgentIdSchema,
  squadEventSchema,
} from '#contracts';
import { ask } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { MAX_TEXT_BODY_BYTES } from '../../http/json-body.ts';
import { pageOf } from '../../http/paging.ts';
import { missionParamsSchema as params } from '../../http/params.ts';
import { problemResponse, valueOrThrow } from '../../http/problems.ts';
import { reserveForResume, startMission } from '../../keys/missions.ts';
import { readMissionView } from '../../squad/read.ts';
import { decodeUploads, MAX_UPLOAD_BODY_BYTES, stageFiles } from '../../squad/uploads.ts';

type Command = z.infer<typeof STEER_MISSION.input>['command'];

export function missionRoutes(server: Server, gateway: Gateway): void {
  const { bus } = gateway;
  steeringRoutes(server, gateway);
  recordRoutes(server, gateway);
  deletionRoute(server, gateway);

  server.post(
    '/api/missions',
    {
      bodyLimit: MAX_UPLOAD_BODY_BYTES,
      schema: {
        summary: 'Start a mission',
        headers: idempotencyHeadersSchema,
        body: missionRequestSchema,
        response: { 200: missionCreatedSchema, ...problemResponse },
      },
    },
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
    {
      schema: {
        summary: 'Missions, newest first',
        querystring: pagingSchema,
        response: { 200: z.array(missionSummarySchema), ...problemResponse },
      },
    },
    async ({ query, key }, reply) =>
      pageOf(reply, await ask(bus, LIST_MISSIONS, { ...query, owner: key?.id })),
  );

  server.get(
    '/api/missions/:id',
    {
      schema: {
        summary: 'A mission as it stands, with its agents and tasks',
        params,
        response: { 200: missionViewSchema, ...problemResponse },
      },
    },
    (request) => readMissionView(bus, request.params.id),
  );
}

function deletionRoute(server: Server, { bus }: Gateway): void {
  server.delete(
    '/api/missions/:id',
    {
      schema: {
        summary: 'Delete a mission for good, with its files, transcripts, mail and events',
        params,
        response: { 200: missionDeletedSchema, ...problemResponse },
      },
    },
    async ({ params: { id } }) => valueOrThrow(await ask(bus, DELETE_MISSION, { missionId: id })),
  );
}

function steeringRoutes(server: Server, gateway: Gateway): void {
  const { bus } = gateway;
  const route = <Body>(
    action: Command['action'],
    summary: string,
    body: z.ZodType<Body>,
    commandOf: (body: Body) => Command,
  ): void => {
    const response = { 200: missionSummarySchema, ...problemResponse };
    const schema = { summary, params, headers: idempotencyHeadersSchema, body, response };
    const steer = (request: FastifyRequest, missionId: string): Promise<MissionSummary> => {
      const command = commandOf(request.body as Body);
      const send = async (commandId: string): Promise<MissionSummary> => {
        if (request.key && command.action === 'resume') {
          valueOrThrow(await reserveForResume(gateway, request.key, missionId, command.limits));
        }
        return valueOrThrow(await ask(bus, STEER_MISSION, { missionId, commandId, command }));
      };
      return createOnce(bus, request, send, missionId);
    };
    server.post(`/api/missions/:id/${action}`, { bodyLimit: MAX_TEXT_BODY_BYTES, schema }, (request) =>
      steer(request, request.params.id),
    );
  };
  const nothing = z.strictObject({}).nullish();
  route('amend', 'Change its goal', amendmentSchema, (body) => ({ action: 'amend', ...body }));
  route('answer', "Answer an agent's question", answerSchema, (body) => ({ action: 'answer', ...body }));
  route('pause', 'Make no more model calls', nothing, () => ({ action: 'pause' }));
  route('cancel', 'End it, and its open tasks', nothing, () => ({ action: 'cancel' }));
  route('resume', 'Go on, perhaps with raised limits', raisedLimitsSchema.nullish(), (limits) => ({
    action: 'resume',
    limits: limits ?? {},
  }));
}

function recordRoutes(server: Server, { bus }: Gateway): void {
  const ofAgent = pagingSchema.extend({ agentId: squadAgentIdSchema.optional() });

  server.get(
    '/api/missions/:id/messages',
    {
      schema: {
        summary: "A mission's mail, newest first",
        params,
        querystring: pagingSchema.extend({ threadId: z.string().max(MAX_TITLE_CHARS).optional() }),
        response: { 200: z.array(messageSchema), ...problemResponse },
      },
    },
    async ({ params: { id }, query }, reply) =>
      pageOf(reply, await ask(bus, LIST_MESSAGES, { missionId: id, ...query })),
  );

  server.get(
    '/api/missions/:id/checkpoints',
    {
      schema: {
        summary: "A mission's checkpoints, newest first",
        params,
        querystring: ofAgent,
        response: { 200: z.array(checkpointSchema), ...problemResponse },
      },
    },
    async ({ params: { id }, query }, reply) =>
      pageOf(reply, await ask(bus, LIST_CHECKPOINTS, { missionId: id, ...query })),
  );

  server.get(
    '/api/missions/:id/activity',
    {
      schema: {
        summary: "What a mission's agents have said and done, newest first",
        params,
        querystring: ofAgent,
        response: { 200: z.array(squadEventSchema), ...problemResponse },
      },
    },
    async ({ params: { id }, query }, reply) =>
      pageOf(reply, await ask(bus, LIST_ACTIVITY, { missionId: id, ...query })),
  );
}
