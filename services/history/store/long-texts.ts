import type { TextChunkEvent } from '#contracts';
import type { Stored } from '#kit';
import type { Database } from './tables.ts';

export async function recordTextChunks(db: Database, batch: Stored<TextChunkEvent>[]): Promise<void> {
  for (const { event } of batch) {
    const { attempt_id, index } = event.data;
    await db
      .insertInto('text_chunks')
      .values({ attempt_id, index, event: JSON.stringify(event) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
