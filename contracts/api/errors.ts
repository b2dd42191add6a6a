/** Why a request to the gateway failed. */
export type ApiFailure =
  | { kind: 'no_answer' }
  /** The gateway refused the request, and `detail` is its reason. */
  | { kind: 'refused'; status: number; detail: string }
  /** The answer is not in Agora's format. It may come from a proxy, or from another program at that address. */
  | { kind: 'unexpected_answer'; status: number };

/** A failed request. Its message can be shown to the user. */
export class ApiError extends Error {
  /** The HTTP status, or null when no answer came. */
  readonly status: number | null;
  readonly kind: ApiFailure['kind'];

  constructor(
    status: number | null,
    message: string,
    options?: ErrorOptions & { kind?: ApiFailure['kind'] },
  ) {
    super(message, options);
    this.status = status;
    this.kind = options?.kind ?? (status === null ? 'no_answer' : 'refused');
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

/** Whether the same request may succeed later. */
export function isTransientApiError(error: unknown): boolean {
  return error instanceof ApiError && (error.status === null || error.status === 429 || error.status >= 500);
}

/** For `.catch()`: turns an error that may pass (no answer, 429 or 5xx) into null, and rethrows any other. */
export function nullIfTransient(error: unknown): null {
  if (isTransientApiError(error)) return null;
  throw error;
}

/** For `.catch()`: turns a 404 into null, and rethrows any other error. */
export function nullIfNotFound(error: unknown): null {
  if (hasStatus(error, 404)) return null;
  throw error;
}
