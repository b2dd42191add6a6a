import { accept, DELETE_MISSION, missionAccountSchema, READ_MISSION_ACCOUNT } from '#contracts';
import type { Serve } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import { deleteMission } from '../deletion.ts';
import type { Store } from '../store/database.ts';
import { unknownMission } from '../store/missions.ts';
import { viewOf } from '../store/views.ts';

export function serveDeletions(serve: Serve, coordinator: Coordinator, store: Store): void {
  const { db } = coordinator;

  serve(DELETE_MISSION, ({ missionId }) => deleteMission(store, coordinator, missionId));

  // The mission is read before its tombstone, so a mission that is being deleted is found in one or the other.
  serve(READ_MISSION_ACCOUNT, async ({ missionId }) => {
    const mission = await db.missions.findOne({ missionId });
    if (mission) return accept({ ...viewOf(missionAccountSchema, mission), isDeleted: false });
    const deletion = await db.deletions.findOne({ _id: missionId });
    return deletion ? accept({ ...deletion.account, isDeleted: true }) : unknownMission(missionId);
  });
}
