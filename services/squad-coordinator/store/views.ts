/** The public views of stored records. Parsing with the public schema drops the coordinator's private fields. */
import type { z } from 'zod';
import {
  excerpt,
  type MessageSummary,
  type Mission,
  type MissionSummary,
  messageSummarySchema,
  missionSchema,
  missionSummarySchema,
  PREVIEW_CHARS,
} from '#contracts';
import { caveatsOf } from '../rules/limits.ts';
import type { MessageRecord, MissionRecord } from '../rules/records.ts';

const MAX_MISSION_TITLE_CHARS = 120;

export function viewOf<View>(schema: z.ZodType<View>, record: object): View {
  return schema.parse(JSON.parse(JSON.stringify(record)));
}

function derivedFrom(mission: MissionRecord): Pick<Mission, 'title' | 'caveats'> {
  return { title: excerpt(mission.goal, MAX_MISSION_TITLE_CHARS), caveats: caveatsOf(mission) };
}

export function missionView(mission: MissionRecord): Mission {
  return viewOf(missionSchema, { ...mission, ...derivedFrom(mission) });
}

export function missionSummary(mission: MissionRecord): MissionSummary {
  return viewOf(missionSummarySchema, { ...mission, ...derivedFrom(mission), goal: '', result: null });
}

export function messageSummary({ content, ...message }: MessageRecord): MessageSummary {
  return viewOf(messageSummarySchema, { ...message, preview: excerpt(content, PREVIEW_CHARS) });
}
