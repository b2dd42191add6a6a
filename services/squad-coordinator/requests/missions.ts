import type { z } from 'zod';
import {
  accept,
  backlogFor,
  CREATE_MISSION,
  DEFAULT_MISSION_ID,
  DELETE_MISSION,
  isKeyId,
  type MissionCommand,
  missionAccountSchema,
  overLimit,
  READ_MISSION,
  READ_MISSION_ACCOUNT,
  type Result,
  type RoleOffer,
  roleSchema,
  STEER_MISSION,
  USER,
} from '#contracts';
import { Backlog, type Serve } from '#kit';
import type { Coordinator } from '../coordinator.ts';
import { deleteMission } from '../deletion.ts';
import { announcedOffers } from '../offers.ts';
import { addAgent } from '../rules/agents.ts';
import { amend, cancel, newMission, pause, resume } from '../rules/missions.ts';
import { answer } from '../rules/questions.ts';
import { refusalOfRoles } from '../rules/roles.ts';
import { refusalIfEnded } from '../rules/squad.ts';
import { changeFiles, uploadFiles } from '../store/files.ts';
import { type Missions, refusalIfDeleted, type Transaction, unknownMission } from '../store/missions.ts';
import { missionSummary, missionView, viewOf } from '../store/views.ts';

const RETRY_AFTER_MS = 5000;

export function serveMissions(serve: Serve, coordinator: Coordinator): void {
  const { bus, config, db, missions } = coordinator;
  const backlog = new Backlog(() =>
    db.missions.countDocuments({
      status: { $in: ['running', 'paused'] },
      missionId: { $ne: DEFAULT_MISSION_ID },
    }),
  );

  serve(CREATE_MISSION, async (request) => {
    const { missionId } = request;
    const isForKey = isKeyId(request.owner);
    const max = backlogFor(config.AGORA_MAX_MISSIONS, isForKey);
    const offers = await announcedOffers(bus);
    const admitted = await backlog.admit(max, () => create(missions, request, offers));
    if (admitted?.begun?.ok) return admitted.begun;
    // If the mission exists, this request is a retry. Answer it as before, even if a new mission would be refused.
    const directorId = (await db.missions.findOne({ missionId }))?.directorId;
    if (directorId) return accept({ missionId, directorId });
    if (admitted?.begun) return admitted.begun;
    const detail = `${max} missions are running or paused, which is the limit${isForKey ? ' for keys' : ''}.`;
    return admitted ? unknownMission(missionId) : overLimit('missions', detail, RETRY_AFTER_MS);
  });

  serve(READ_MISSION, async ({ missionId }) => {
    const mission = await db.missions.findOne({ missionId });
    return mission ? accept(missionView(mission)) : unknownMission(missionId);
  });

  // The mission is read before its tombstone, so a mission that is being deleted is found in one or the other.
  serve(READ_MISSION_ACCOUNT, async ({ missionId }) => {
    const mission = await db.missions.findOne({ missionId });
    if (mission) return accept({ ...viewOf(missionAccountSchema, mission), isDeleted: false });
    const deletion = await db.deletions.findOne({ _id: missionId });
    return deletion ? accept({ ...deletion.account, isDeleted: true }) : unknownMission(missionId);
  });

  serve(DELETE_MISSION, ({ missionId }) => deleteMission(coordinator, missionId));

  serve(STEER_MISSION, async ({ missionId, commandId, command }) => {
    const offers = command.action === 'resume' ? await announcedOffers(bus) : [];
    const steered = await missions.change(missionId, [], async (tx) => {
      const { session, squad } = tx;
      const effect = { actor: missionId, callId: commandId };
      const isRepeat =
        (command.action === 'cancel' && squad.mission.status === 'cancelled') ||
        (await db.effects.findOne(effect, { session })) !== null;
      if (isRepeat) return accept(squad.mission);
      const done = refusalIfEnded(squad) ?? (await runCommand(tx, command, offers));
      if (!done.ok) return done;
      await db.effects.insertOne({ ...effect, epoch: 0, outcome: null }, { session });
      return accept(squad.mission);
    });
    return steered.ok ? accept(missionSummary(steered.value)) : steered;
  });
}

/** Creates a mission with its Director and its first files. Null when the mission exists already. */
function create(
  missions: Missions,
  { files, ...given }: z.infer<typeof CREATE_MISSION.input>,
  offers: RoleOffer[],
): Promise<Result<z.infer<typeof CREATE_MISSION.output>> | null> {
  // The sort key of missions is their creation time. The random part separates two from the same millisecond.
  const ordinal = Date.now() * 1000 + Math.floor(Math.random() * 1000);
  return missions.create(newMission({ ...given, ordinal }, new Date()), async (tx) => {
    const refusal =
      (await refusalIfDeleted(tx.db, given.missionId, tx.session)) ??
      refusalOfRoles(tx.squad.mission, roleSchema.options, offers);
    if (refusal) return refusal;
    const director = { agentId: tx.squad.newId(), role: 'director', parentId: null } as const;
    addAgent(tx.squad, director);
    const stored = await changeFiles(tx, USER, files);
    return stored.ok ? accept({ missionId: given.missionId, directorId: director.agentId }) : stored;
  });
}

function runCommand(
  tx: Transaction,
  command: MissionCommand,
  offers: RoleOffer[],
): Result<null> | Promise<Result<null>> {
  switch (command.action) {
    case 'amend':
      return amend(tx.squad, command.goal);
    case 'answer':
      return answer(tx.squad, command.answer, command.questionId);
    case 'pause':
      return pause(tx.squad);
    case 'resume':
      return resume(tx.squad, command.limits, offers);
    case 'cancel':
      return cancel(tx.squad);
    case 'upload':
      return uploadFiles(tx, command.files, command.replace);
  }
}
