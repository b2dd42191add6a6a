/** As much of a collector as a test needs: OTLP over HTTP, in JSON. */
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

interface SentSpan {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  links?: { traceId: string }[];
}

interface Export {
  resourceSpans: {
    resource: { attributes: { key: string; value: { stringValue?: string } }[] };
    scopeSpans: { spans: SentSpan[] }[];
  }[];
}

export interface Receiver {
  url: string;
  /** Every request's body. */
  bodies: string[];
  spans: (SentSpan & { service: string })[];
  /** For each span, its chain of ancestors from the trace's root: "gateway: POST /… > game-engine: start". */
  paths(): string[];
  stop(): void;
}

/** Starts the collector. With `isStalled`, it records every request but answers none until it is stopped. */
export async function startReceiver({ isStalled = false } = {}): Promise<Receiver> {
  const [bodies, spans]: [string[], Receiver['spans']] = [[], []];
  const stalled: ServerResponse[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => null);
    if (body === null || request.url !== '/v1/traces') return void response.writeHead(404).end();
    bodies.push(body);
    for (const { resource, scopeSpans } of (JSON.parse(body) as Export).resourceSpans) {
      const service = resource.attributes.find(({ key }) => key === 'service.name')?.value.stringValue ?? '';
      spans.push(...scopeSpans.flatMap((scope) => scope.spans.map((span) => ({ ...span, service }))));
    }
    if (isStalled) stalled.push(response);
    else response.end('{}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const pathOf = ({ service, name, traceId, parentSpanId }: Receiver['spans'][number]): string => {
    const parent = spans.find((span) => span.traceId === traceId && span.spanId === parentSpanId);
    return `${parent ? `${pathOf(parent)} > ` : parentSpanId ? '… > ' : ''}${service}: ${name}`;
  };
  const stop = (): void => {
    // Answer before closing, or the exporter would retry, by when the port may be another test's.
    for (const response of stalled) response.end('{}');
    server.close();
  };
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    bodies,
    spans,
    paths: () => spans.map(pathOf),
    stop,
  };
}
