/** Traces across services. Without an endpoint `bus.tracer` is null, and OpenTelemetry is never loaded. */
import type { MsgHdrs } from 'nats';
import type { ServiceName } from '#contracts';
import type { Logger } from './logger.ts';

/** The W3C headers `traceparent` and `tracestate`. */
export type TraceContext = Record<string, string>;

/** Ids, names and figures only: never a prompt, a reply or an error's text. */
type SpanAttributes = Record<string, string | number | boolean | undefined>;

export interface SpanOptions {
  /** By default the span under way. Null begins a new trace. */
  parent?: TraceContext | null;
  /** What led to it, in another trace. */
  link?: TraceContext;
  kind?: 'server' | 'client' | 'producer' | 'consumer';
  attributes?: SpanAttributes;
}

export interface Span {
  context: TraceContext;
  note(attributes: SpanAttributes): void;
  /** `type` is one of a few fixed words. */
  fail(type: string): void;
  /** A span that is never ended is never sent. */
  end(): void;
}

export interface Tracer {
  start(name: string, options: SpanOptions): Span;
  /** Runs the work with a new span under way. */
  span<Value>(name: string, options: SpanOptions, work: (span: Span) => Promise<Value>): Promise<Value>;
  /** Runs the work with that span under way. */
  resume<Value>(context: TraceContext | undefined, work: () => Value): Value;
  current(): TraceContext | undefined;
  /** Headers that carry the span under way, added to the given ones. */
  headers(to?: MsgHdrs): MsgHdrs | undefined;
  contextIn(headers: MsgHdrs | undefined): TraceContext | undefined;
  /** Sends what is left, but waits only briefly for a collector. */
  close(): Promise<void>;
}

/** These variables may be meant for other programs, so a wrong one turns tracing off and stops nothing. */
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
  const { OtelTracer } = await import('./otel-tracer.ts');
  return new OtelTracer({ service, instance, url }, log);
}
