import {
  accept,
  CREATE_MISSION,
  type MissionCommand,
  READ_MISSION,
  type Result,
  STEER_MISSION,
  USER,
} from '#contracts';
import type { Coordinator, Serve } from '../coordinator.ts';
import { addAgent } from '../rules/agents.ts';
import { amend, cancel, newMission, pause, resume } from '../rules/missions.ts';
import { answer } from '../rules/questions.ts';
import { refusalIfEnded } from '../rules/squad.ts';
import { changeFiles } from '../store/files.ts';
import { type Transaction, unknownMission } from '../store/missions.ts';
import { missionSummary, missionView } from '../store/views.ts';

export function serveMissions(serve: Serve, { db, missions }: Coordinator): void {
  serve(CREATE_MISSION, async ({ files, ...given }) => {
    const { missionId } = given;
    // Missions share no counter. The random part keeps two of one millisecond apart.
    const ordinal = Date.now() * 1000 + Math.floor(Math.random() * 1000);
    const created = await missions.create(newMission({ ...given, ordinal }, new Date()), async (tx) => {
      const director = {
        agentId: tx.squad.newId(),
        role: 'director',
        parentId: null,
      } as const;
      addAgent(tx.squad, director);
      const stored = await changeFiles(tx, USER, files);
      return stored.ok ? accept({ missionId, directorId: director.agentId }) : stored;
    });
    if (created) return created;
    const directorId = (await db.missions.findOne({ missionId }))?.directorId;
    return directorId ? accept({ missionId, directorId }) : unknownMission(missionId);
  });

  serve(READ_MISSION, async ({ missionId }) => {
    const mission = await db.missions.findOne({ missionId });
    return mission ? accept(missionView(mission)) : unknownMission(missionId);
  });

  serve(STEER_MISSION, async ({ missionId, commandId, command }) => {
    const steered = await missions.change(missionId, [], async (tx) => {
      const { session, squad } = tx;
      const effect = { actor: missionId, callId: commandId };
      const isRepeat =
        (command.action === 'cancel' && squad.mission.status === 'cancelled') ||
        (await db.effects.findOne(effect, { session })) !== null;
      if (isRepeat) return accept(squad.mission);
      const done = refusalIfEnded(squad) ?? (await carryOut(tx, command));
      if (!done.ok) return done;
      await db.effects.insertOne({ ...effect, epoch: 0, outcome: null }, { session });
      return accept(squad.mission);
    });
    return steered.ok ? accept(missionSummary(steered.value)) : steered;
  });
}

function carryOut(tx: Transaction, command: MissionCommand): Result<null> | Promise<Result<null>> {
  switch (command.action) {
    case 'amend':
      return amend(tx.squad, command.goal);
    case 'answer':
      return answer(tx.squad, command.answer, command.questionId);
    case 'pause':
      return pause(tx.squad);
    case 'resume':
      return resume(tx.squad, command.limits);
    case 'cancel':
      return cancel(tx.squad);
    case 'upload':
      return changeFiles(tx, USER, command.files);
  }
}
