import { z } from 'zod';
import { parseJson } from '#contracts';

export type OutputStream = 'stdout' | 'stderr';

/** A line of some program's output, made fit for a person to read. */
export interface LogLine {
  level: 'info' | 'warn' | 'error';
  text: string;
  /** The name of the store, if this line is a service's report that the store has lost data. */
  lostStore?: string;
}

const PINO_LEVELS: Record<string, LogLine['level']> = {
  40: 'warn',
  warn: 'warn',
  50: 'error',
  error: 'error',
  60: 'error',
  fatal: 'error',
};

/** Fields that every log line has. They are hidden, since the terminal shows the time and the service's name. */
const ROUTINE_FIELDS = new Set(['time', 'pid', 'hostname', 'name', 'service', 'version', 'instance']);

const pinoSchema = z.looseObject({
  level: z.union([z.number(), z.string()]),
  msg: z.string().default(''),
  lost_store: z.string().optional(),
  err: z.object({ message: z.string() }).optional().catch(undefined),
});

/** Parses a service's log line: pino's JSON on stdout, or on stderr a crash or failed start, which is an error. */
export function parseServiceLine(line: string, stream: OutputStream): LogLine {
  const record = stream === 'stdout' ? parseJson(line, pinoSchema) : null;
  if (!record) return { level: stream === 'stderr' ? 'error' : 'info', text: line };

  const { level, msg, err, lost_store, ...fields } = record;
  const headline = [...new Set([msg, err?.message])].filter(Boolean).join(': ');
  const details = Object.entries(fields)
    .filter(([key]) => !ROUTINE_FIELDS.has(key))
    .map(([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`);
  const text = [headline, ...details].join('  ');
  return { level: PINO_LEVELS[level] ?? 'info', text, ...(lost_store && { lostStore: lost_store }) };
}
