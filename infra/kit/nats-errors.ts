import { NatsError } from 'nats';

export const STREAM_NOT_FOUND = 10059;
export const CONSUMER_NOT_FOUND = 10014;
export const MESSAGE_NOT_FOUND = 10037;
export const WRONG_LAST_SEQUENCE = 10071;
export const STORE_REFUSED = 10077;

export function isApiError(error: unknown, code: number): boolean {
  return error instanceof NatsError && error.api_error?.err_code === code;
}

/** Turns one expected JetStream error into null. */
export async function nullOn<Value>(code: number, work: Promise<Value>): Promise<Value | null> {
  try {
    return await work;
  } catch (error) {
    if (isApiError(error, code)) return null;
    throw error;
  }
}
