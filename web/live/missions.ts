/** The dashboard's stream gives only the type of a mission's event, so each one refetches the queries it affects. */
import { useEffect } from 'react';
import type { SquadEvent } from '#contracts';
import { MISSIONS_KEY, type MissionPart, partKey, refetchAfterChange } from '../client/missions.ts';
import { coalesced } from './coalesce.ts';
import { connection } from './live.ts';

const MISSION_REFRESH_DELAY_MS = 200;
const LIST_REFRESH_DELAY_MS = 500;

const CHANGED_BY: Record<MissionPart, SquadEvent['type'][]> = {
  view: ['agora.squad.mission_changed', 'agora.squad.agent_changed', 'agora.squad.task_changed'],
  messages: ['agora.squad.message_sent'],
  checkpoints: ['agora.squad.checkpoint_saved'],
  files: ['agora.squad.file_changed'],
  activity: ['agora.squad.activity'],
};

export function useLiveMission(id: string): void {
  useEffect(() => {
    const parts = Object.entries(CHANGED_BY).map(([part, types]) => ({
      types: new Set<string>(types),
      refresh: coalesced(
        () => refetchAfterChange(partKey(id, part as MissionPart)),
        MISSION_REFRESH_DELAY_MS,
      ),
    }));
    return connection.followMissions(id, (type) => {
      for (const { types, refresh } of parts) if (type === null || types.has(type)) refresh();
    });
  }, [id]);
}

/** Keeps the mission list up to date once it has loaded. Not sooner: a refused topic would fail the tab's whole connection. */
export function useLiveMissionList(hasLoaded: boolean): void {
  useEffect(() => {
    if (!hasLoaded) return;
    const refresh = coalesced(() => refetchAfterChange(MISSIONS_KEY), LIST_REFRESH_DELAY_MS);
    return connection.followMissions(null, (type) => {
      if (type === null || type === 'agora.squad.mission_changed') refresh();
    });
  }, [hasLoaded]);
}
