/** The faults that are a provider's, and so are never held against its agent. */
import type { Fault } from '#contracts';

export function unavailable(message: string, waitMs?: number): Fault {
  return { kind: 'provider_unavailable', message, ...(waitMs !== undefined && { retry_after_ms: waitMs }) };
}

export function refused(message: string): Fault {
  return { kind: 'provider_refused', message };
}
