/** How the kit's generic feed and file transfer apply to missions. */
import type { FeedSpec, FileStoreSpec } from '../bus/specs.ts';
import { SQUAD_LOG, type SquadEvent } from './events.ts';
import { CHUNK_BYTES } from './files.ts';
import { hasMissionEnded } from './mission.ts';
import { PUT_CHUNK, READ_CHUNK, READ_SQUAD_EVENTS } from './requests.ts';

export const MISSION_FEED: FeedSpec<SquadEvent, { missionId: string; afterSeq: number }> = {
  log: SQUAD_LOG,
  read: READ_SQUAD_EVENTS,
  queryOf: (missionId, afterSeq) => ({ missionId, afterSeq }),
  seqOf: ({ data }) => data.seq,
  isEnding: ({ type, data }) =>
    type === 'agora.squad.mission_changed' && hasMissionEnded(data.mission.status),
};

export const MISSION_FILES: FileStoreSpec<{ missionId: string }> = {
  chunkBytes: CHUNK_BYTES,
  put: PUT_CHUNK,
  read: READ_CHUNK,
  scopeOf: (missionId) => ({ missionId }),
};
