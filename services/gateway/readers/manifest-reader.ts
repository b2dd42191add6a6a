import {
  type ExamEvent,
  type LogSpec,
  type Manifest,
  manifestOf,
  READ_MANIFEST,
  type TournamentEvent,
} from '#contracts';
import { type Bus, EventLog } from '#kit';
import { askOrThrow } from '../http/problems.ts';

/** Reads a manifest from the run's `started` event, or from history if the log has no snapshot of the run. */
export async function readManifest(
  bus: Bus,
  log: LogSpec<TournamentEvent | ExamEvent>,
  id: string,
): Promise<Manifest | null> {
  const data = (await new EventLog(bus, log).next(id, 0))?.event.data;
  if (data && 'snapshot' in data && data.snapshot) return manifestOf(data, data.snapshot);
  return askOrThrow(bus, READ_MANIFEST, { id });
}
