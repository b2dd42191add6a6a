import { z } from 'zod';
import {
  hasMissionEnded,
  LIST_FILES,
  MISSION_FILES,
  type MissionSummary,
  missionFileSchema,
  missionPath,
  missionRequestSchema,
  missionSummarySchema,
  pagingSchema,
  READ_FILE,
  READ_MISSION,
  STEER_MISSION,
} from '#contracts';
import { ask, fetchFile } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { pageOf } from '../../http/paging.ts';
import { missionParamsSchema as params } from '../../http/params.ts';
import { askOrThrow, httpError, problemResponse, valueOrThrow } from '../../http/problems.ts';
import { route, sendDownload } from '../../http/route.ts';
import { downloadHeaders, zipOf } from '../../squad/downloads.ts';
import { readLatest } from '../../squad/read.ts';
import { decodeUploads, MAX_UPLOAD_BODY_BYTES, stageFiles } from '../../squad/uploads.ts';

export function missionFileRoutes(server: Server, gateway: Gateway): void {
  const { bus } = gateway;
  downloadRoutes(server, gateway);

  server.get(
    '/api/missions/:id/files',
    route({
      summary: "A mission's files",
      params,
      querystring: pagingSchema,
      returns: z.array(missionFileSchema.omit({ chunks: true })),
    }),
    async ({ params: { id }, query }, reply) =>
      pageOf(reply, await ask(bus, LIST_FILES, { missionId: id, ...query })),
  );

  server.post(
    '/api/missions/:id/files',
    route({
      summary: 'Add files',
      params,
      headers: idempotencyHeadersSchema,
      body: z.strictObject({
        files: missionRequestSchema.shape.files.unwrap(),
        replace: z
          .boolean()
          .optional()
          .describe('Without it, an upload that would replace a file with other content gets 409.'),
      }),
      returns: missionSummarySchema,
      bodyLimit: MAX_UPLOAD_BODY_BYTES,
    }),
    async (request) => {
      const missionId = request.params.id;
      const decoded = valueOrThrow(decodeUploads(request.body.files));
      const { status } = await askOrThrow(bus, READ_MISSION, { missionId });
      if (hasMissionEnded(status)) {
        throw httpError(409, `The mission is ${status}, and takes no more files.`);
      }
      const upload = async (commandId: string): Promise<MissionSummary> => {
        const files = await stageFiles(bus, missionId, decoded);
        const command = { action: 'upload' as const, files, replace: request.body.replace };
        return askOrThrow(bus, STEER_MISSION, { missionId, commandId, command });
      };
      return createOnce(bus, request, upload, missionId);
    },
  );
}

function downloadRoutes(server: Server, { bus }: Gateway): void {
  const responseOf = (mediaType: string): object => ({
    200: { description: 'A download.', content: { [mediaType]: { schema: z.unknown() } } },
    ...problemResponse,
  });

  server.get(
    '/api/missions/:id/files/*',
    {
      schema: {
        summary: 'One file, as a download',
        params: params.extend({ '*': z.string().describe("The file's path.") }),
        response: responseOf('application/octet-stream'),
      },
    },
    async ({ params: { id: missionId, '*': given } }, reply) => {
      const path = valueOrThrow(missionPath(given));
      const file = await askOrThrow(bus, READ_FILE, { missionId, path });
      const bytes = valueOrThrow(await fetchFile(bus, MISSION_FILES, missionId, file));
      return reply.headers(downloadHeaders(path)).send(bytes);
    },
  );

  server.get(
    '/api/missions/:id/files.zip',
    {
      exposeHeadRoute: false,
      schema: { summary: 'All files, as a ZIP archive', params, response: responseOf('application/zip') },
    },
    async ({ params: { id } }, reply) => {
      const files = await readLatest(bus, LIST_FILES, id);
      reply.headers({ ...downloadHeaders(`mission-${id}.zip`), 'content-type': 'application/zip' });
      return sendDownload(reply, zipOf(bus, id, files));
    },
  );
}
