/** The OpenTelemetry tracer. It is not registered globally, so no library can add spans that might hold a prompt. */
import {
  type Context,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import { headers, type MsgHdrs } from 'nats';
import { waitBriefly } from '../async/async.ts';
import { packageVersion } from '../package-root.ts';
import { type Logger, messageOf } from './logger.ts';
import type { Span, SpanOptions, TraceContext } from './tracing.ts';

const KINDS = {
  server: SpanKind.SERVER,
  client: SpanKind.CLIENT,
  producer: SpanKind.PRODUCER,
  consumer: SpanKind.CONSUMER,
};

const propagator = new W3CTraceContextPropagator();

export class Tracer {
  readonly #contexts = new AsyncLocalStorageContextManager();
  readonly #provider: BasicTracerProvider;

  constructor({ service, instance, url }: { service: string; instance: string; url: string }, log: Logger) {
    const identity = resourceFromAttributes({
      'service.namespace': 'agora',
      'service.name': service,
      'service.instance.id': instance,
      'service.version': packageVersion,
    });
    this.#provider = new BasicTracerProvider({
      resource: detectResources({ detectors: [envDetector] }).merge(identity),
      spanProcessors: [new BatchSpanProcessor(reportingFailure(new OTLPTraceExporter({ url }), log))],
    });
  }

  start(name: string, { parent, link, kind, attributes }: SpanOptions): Span {
    const linked = link && trace.getSpanContext(contextOf(link));
    const span = this.#provider
      .getTracer('agora')
      .startSpan(
        name,
        { kind: kind && KINDS[kind], attributes, links: linked ? [{ context: linked }] : [] },
        parent === undefined ? this.#contexts.active() : contextOf(parent ?? {}),
      );
    return {
      context: headersOf(trace.setSpan(ROOT_CONTEXT, span)),
      note: (more) => span.setAttributes(more),
      fail: (type) => span.setAttribute('error.type', type).setStatus({ code: SpanStatusCode.ERROR }),
      end: () => span.end(),
    };
  }

  /** Runs the work with a new span as the active one. */
  async span<Value>(
    name: string,
    options: SpanOptions,
    work: (span: Span) => Promise<Value>,
  ): Promise<Value> {
    const span = this.start(name, options);
    try {
      return await this.resume(span.context, () => work(span));
    } catch (error) {
      span.fail(error instanceof Error ? error.name : 'Error');
      throw error;
    } finally {
      span.end();
    }
  }

  /** Runs the work with the given span as the active one. */
  resume<Value>(context: TraceContext | undefined, work: () => Value): Value {
    return this.#contexts.with(contextOf(context ?? {}), work);
  }

  current(): TraceContext | undefined {
    const context = headersOf(this.#contexts.active());
    return context.traceparent ? context : undefined;
  }

  /** Adds the active span's context to the given headers, or to new ones. */
  headers(to?: MsgHdrs): MsgHdrs | undefined {
    const context = this.current();
    if (!context) return to;
    const all = to ?? headers();
    for (const [name, value] of Object.entries(context)) all.set(name, value);
    return all;
  }

  contextIn(given: MsgHdrs | undefined): TraceContext | undefined {
    const traceparent = given?.get('traceparent');
    return traceparent ? { traceparent, tracestate: given?.get('tracestate') ?? '' } : undefined;
  }

  /** Sends the remaining spans, waiting only briefly for the collector. */
  close(): Promise<void> {
    return waitBriefly(this.#provider.shutdown());
  }
}

function contextOf(context: TraceContext): Context {
  return propagator.extract(ROOT_CONTEXT, context, defaultTextMapGetter);
}

function headersOf(context: Context): TraceContext {
  const carrier: TraceContext = {};
  propagator.inject(context, carrier, defaultTextMapSetter);
  return carrier;
}

/** Warns when an export fails. It warns again only after an export has succeeded in between. */
function reportingFailure(exporter: SpanExporter, log: Logger): SpanExporter {
  let isFailing = false;
  return {
    shutdown: () => exporter.shutdown(),
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error && !isFailing) log.warn(`Spans are being dropped: ${messageOf(result.error)}`);
        isFailing = result.error !== undefined;
        done(result);
      }),
  };
}
