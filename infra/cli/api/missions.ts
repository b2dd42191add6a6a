import {
  type ApiClient,
  type MissionView,
  missionViewSchema,
  type SquadEvent,
  squadEventSchema,
} from '#contracts';
import { type FollowOptions, followStream } from './follow-stream.ts';

type Told<Event> = Event extends SquadEvent ? Pick<Event, 'type' | 'data'> : never;
/** A mission's event, with only its type and data. */
export type MissionEvent = Told<SquadEvent>;

export function missionRoute(id: string): string {
  return `/api/missions/${encodeURIComponent(id)}`;
}

export function agentRoute(id: string): string {
  return `/api/squad/agents/${encodeURIComponent(id)}`;
}

export function readMission(api: ApiClient, id: string): Promise<MissionView> {
  return api.get(missionRoute(id), missionViewSchema);
}

/** Yields a mission's events after `afterSeq`. Events of unknown types are skipped. */
export async function* followMission(
  api: ApiClient,
  missionId: string,
  afterSeq: number,
  options: FollowOptions,
): AsyncGenerator<MissionEvent> {
  const path = `${missionRoute(missionId)}/stream?after=${afterSeq}`;
  const remedy = `The mission goes on once Agora is back; see \`agora mission follow ${missionId}\`.`;
  for await (const { event, data } of followStream(api, { path, remedy }, options)) {
    const type = `agora.squad.${event}`;
    const schema = squadEventSchema.options.find(({ shape }) => shape.type.value === type);
    const parsed = schema?.shape.data.safeParse(JSON.parse(data));
    if (parsed?.success) yield { type, data: parsed.data } as MissionEvent;
  }
}
