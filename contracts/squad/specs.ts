/** How the kit's generic feed, file transfer and liveness check apply to missions. */
import type { FeedSpec, FileStoreSpec } from '../bus/specs.ts';
import type { Lease } from './agent.ts';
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

/** The key under which a runner answers that it still works on an agent's turn. */
export function leaseKey({ agentId, epoch }: Lease): string {
  return `turn.${agentId}.${epoch}`;
}
