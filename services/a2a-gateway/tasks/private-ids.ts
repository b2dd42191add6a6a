/** Records which contexts and tasks were used for a mission or a match, so that a follow-up is not treated as chat. */
import type { Message } from '@a2a-js/sdk';
import { sql } from 'kysely';
import { z } from 'zod';
import { PRIVATE_SKILLS, type PrivateSkill } from '../skill.ts';
import type { Database } from '../store/tables.ts';

/** The most ids kept for one caller and one skill. Skills count separately, so many matches never evict a mission's id. */
const MAX_IDS_PER_CALLER = 200_000;

export async function markPrivate(
  db: Database,
  callerId: string,
  skill: PrivateSkill,
  ids: string[],
): Promise<void> {
  await db
    .insertInto('private_ids')
    .values(ids.map((id) => ({ caller_id: callerId, id, skill })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** The strictest private skill that was used in the message's context or in a task that the message refers to. */
export async function followedSkill(
  db: Database,
  callerId: string,
  { contextId, referenceTaskIds }: Message,
): Promise<PrivateSkill | undefined> {
  const taskIds = referenceTaskIds.filter((id) => z.guid().safeParse(id).success);
  if (!contextId && taskIds.length === 0) return undefined;
  const rows = await db
    .selectFrom('private_ids')
    .select('skill')
    .where('caller_id', '=', callerId)
    .where('id', 'in', [contextId, ...taskIds.map((id) => id.toLowerCase())])
    .execute();
  return PRIVATE_SKILLS.find((skill) => rows.some((row) => row.skill === skill));
}

export async function trimPrivateIds(db: Database, kept = MAX_IDS_PER_CALLER): Promise<void> {
  await sql`
    delete from private_ids where (caller_id, id, skill) in (
      select caller_id, id, skill from (
        select *, row_number() over (partition by caller_id, skill order by noted_at desc) as age from private_ids
      ) ranked where age > ${kept}
    )`.execute(db);
}
