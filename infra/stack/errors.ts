export type FailureKind = 'usage' | 'unreachable' | 'denied' | 'failed';

/** A failure whose kind decides the command's exit code. Any other error counts as `failed`. */
export class CommandError extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** The command was given wrongly, so running it again unchanged will not help. */
export class UsageError extends CommandError {
  constructor(message: string, options?: ErrorOptions) {
    super('usage', message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system, Postgres or MongoDB error. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

export function indent(text: string): string {
  return text.replace(/^/gm, '  ');
}
