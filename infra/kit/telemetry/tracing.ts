import type { ServiceName } from '#contracts';
import type { Logger } from './logger.ts';
import type { Tracer } from './otel-tracer.ts';

/** The W3C headers `traceparent` and `tracestate`. */
export type TraceContext = Record<string, string>;

/** Attributes hold only ids, names and numbers: never a prompt, a reply or an error's text. */
type SpanAttributes = Record<string, string | number | boolean | undefined>;

export interface SpanOptions {
  /** Defaults to the active span. Null begins a new trace. */
  parent?: TraceContext | null;
  /** The span in another trace that caused this one. */
  link?: TraceContext;
  kind?: 'server' | 'client' | 'producer' | 'consumer';
  attributes?: SpanAttributes;
}

export interface Span {
  context: TraceContext;
  note(attributes: SpanAttributes): void;
  /** Marks the span as failed. `type` must be a fixed word, never an error's text. */
  fail(type: string): void;
  /** A span that is never ended is never sent. */
  end(): void;
}

/** A tracer, or null if tracing is off. A bad OTEL_ endpoint only turns it off: it may be meant for other programs. */
export async function openTracer(
  service: ServiceName,
  instance: string,
  env: NodeJS.ProcessEnv,
  log: Logger,
): Promise<Tracer | null> {
  const base = env.OTEL_EXPORTER_OTLP_ENDPOINT?.trim().replace(/\/+$/, '');
  const url = env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?.trim() || (base && `${base}/v1/traces`);
  if (!url || env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || env.OTEL_TRACES_EXPORTER === 'none')
    return null;
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    log.warn('No traces are sent: OTEL_EXPORTER_OTLP_ENDPOINT must look like http://localhost:4318');
    return null;
  }
  const otel = await import('./otel-tracer.ts');
  return new otel.Tracer({ service, instance, url }, log);
}
