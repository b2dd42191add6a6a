/**
 * Gemini and copilot print a reply that was cut off or filtered as if it were complete. Only their OpenTelemetry output
 * has the finish reason, so both are told to write that output to a file in the call's temporary folder.
 */
import { join } from 'node:path';
import { z } from 'zod';
import { parseJson } from '#contracts';
import type { Finish } from './adapter.ts';
import { readIfPresent } from './output.ts';

const FINISH_REASONS = /"gen_ai\.response\.finish_reasons": ?(\[[^\]]*\])/g;

export function telemetryFile(home: string): string {
  return join(home, 'telemetry.json');
}

/** Why the last model call ended, if it was cut off or filtered. */
export async function finishIn(home: string): Promise<Finish | undefined> {
  const [, list = ''] = [...(await readIfPresent(telemetryFile(home))).matchAll(FINISH_REASONS)].at(-1) ?? [];
  const reason = parseJson(list, z.array(z.string()))?.at(-1);
  return reason === 'length' || reason === 'content_filter' ? reason : undefined;
}
