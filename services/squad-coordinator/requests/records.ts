/** The requests that read a mission's records and files. */
import {
  accept,
  checkpointSchema,
  hasMissionEnded,
  LIST_ACTIVITY,
  LIST_CHECKPOINTS,
  LIST_FILES,
  LIST_MESSAGES,
  LIST_MISSIONS,
  LIST_SQUAD_AGENTS,
  LIST_TASKS,
  type Listing,
  messageSchema,
  missionFileSchema,
  PUT_CHUNK,
  READ_CHUNK,
  READ_FILE,
  READ_SQUAD_EVENTS,
  type RequestSpec,
  type Result,
  squadAgentSchema,
  taskSchema,
} from '#contracts';
import type { Serve } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import { findFile, putChunk, readChunk } from '../store/files.ts';
import { refusalIfDeleted, unknownMission } from '../store/missions.ts';
import { FETCH_BATCH, fillPage, newestFirst } from '../store/pages.ts';
import { missionSummary, viewOf } from '../store/views.ts';

export function serveRecords(serve: Serve, { db }: Coordinator): void {
  /** Serves a request for a list of a mission's records. An unknown mission gets a 404, not an empty list. */
  function list<Input extends { missionId: string }, Item>(
    spec: RequestSpec<Input, Listing<Item>>,
    read: (input: Input) => Promise<Result<Listing<Item>>>,
  ): void {
    serve(spec, async (input) => {
      const { missionId } = input;
      const page = await read(input);
      const isEmpty = page.ok && page.value.items.length === 0;
      return isEmpty && (await db.missions.countDocuments({ missionId })) === 0
        ? unknownMission(missionId)
        : page;
    });
  }

  // List only missions that have an event, which hides the default mission until it is used.
  serve(LIST_MISSIONS, ({ owner, ...page }) =>
    newestFirst(db.missions, { lastSeq: { $gt: 0 }, owner }, page, missionSummary),
  );
  list(LIST_SQUAD_AGENTS, ({ missionId, ...page }) =>
    newestFirst(db.agents, { missionId }, page, (agent) => viewOf(squadAgentSchema, agent)),
  );
  list(LIST_TASKS, ({ missionId, ...page }) =>
    newestFirst(db.tasks, { missionId }, page, (task) => viewOf(taskSchema, task)),
  );
  list(LIST_MESSAGES, ({ missionId, threadId, ...page }) =>
    newestFirst(db.messages, { missionId, threadId }, page, (message) => viewOf(messageSchema, message)),
  );
  list(LIST_CHECKPOINTS, ({ missionId, agentId, ...page }) =>
    newestFirst(db.checkpoints, { missionId, agentId }, page, (saved) => viewOf(checkpointSchema, saved)),
  );
  list(LIST_ACTIVITY, ({ missionId, agentId, ...page }) => {
    const filter = { missionId, 'event.type': 'agora.squad.activity', 'event.data.agentId': agentId };
    return newestFirst(db.events, filter, page, ({ event }) => event);
  });
  list(LIST_FILES, ({ missionId, ...page }) =>
    newestFirst(db.files, { missionId }, page, (file) => viewOf(missionFileSchema, file)),
  );

  serve(READ_SQUAD_EVENTS, async ({ missionId, afterSeq }) => {
    const mission = await db.missions.findOne({ missionId }, { projection: { lastSeq: 1, status: 1 } });
    if (!mission) return unknownMission(missionId);
    const { lastSeq, status } = mission;
    const records = db.events.find(
      { missionId, ordinal: { $gt: afterSeq, $lte: lastSeq } },
      { sort: { ordinal: 1 }, batchSize: FETCH_BATCH },
    );
    const { items } = await fillPage(records, ({ event }) => event);
    return accept({ events: items, lastSeq, hasEnded: hasMissionEnded(status) });
  });

  serve(READ_FILE, async ({ missionId, path }) => {
    const file = await findFile({ db }, missionId, path);
    return file.ok ? accept(viewOf(missionFileSchema, file.value)) : file;
  });
  serve(PUT_CHUNK, async ({ missionId, data }) => {
    const hash = await putChunk({ db }, missionId, Buffer.from(data, 'base64'));
    // Check for deletion after storing the chunk, as the mission could be deleted between a check and the write.
    const refusal = await refusalIfDeleted(db, missionId);
    if (refusal) await db.chunks.deleteOne({ missionId, hash });
    return refusal ?? accept(hash);
  });
  serve(READ_CHUNK, async ({ missionId, hash }) => {
    const bytes = await readChunk({ db }, missionId, hash);
    return bytes.ok ? accept(bytes.value.toString('base64')) : bytes;
  });
}
