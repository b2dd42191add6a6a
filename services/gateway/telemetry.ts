import { type Bus, type Metrics, metric } from '#kit';
import type { Server } from './gateway.ts';
import type { EventStreams } from './streams/event-stream.ts';

const VIEWERS = metric('viewers', 'Open SSE streams.');
const REQUESTS = metric(
  'http_requests_total',
  'Requests, by the status of their answers.',
  'method',
  'status',
);
const DURATION = metric(
  'http_request_seconds',
  'From a request to the end of its answer. Streams are left out.',
  'route',
);

export function watchViewers(metrics: Metrics, streams: EventStreams): void {
  metrics.gauge(VIEWERS, () => [[[], streams.size]]);
}

/** Counts and times every request, and starts a trace for each request other than GET and HEAD. */
export function watchRequests(server: Server, { metrics, tracer }: Bus): void {
  server.addHook('onResponse', ({ method, routeOptions: { url } }, reply, done) => {
    metrics.count(REQUESTS, [method, String(reply.statusCode)]);
    if (url && reply.hasHeader('content-length')) metrics.time(DURATION, [url], reply.elapsedTime);
    done();
  });
  if (!tracer) return;
  // Start the span in `preHandler`: the caller is authorised by then, and parsing the body would lose the context.
  server.addHook('preHandler', ({ method, headers, routeOptions: { url } }, reply, done) => {
    if (!url || method === 'GET' || method === 'HEAD') return done();
    const span = tracer.start(`${method} ${url}`, {
      parent: { traceparent: String(headers.traceparent ?? '') },
      kind: 'server',
      attributes: { 'http.request.method': method, 'http.route': url },
    });
    reply.raw.once('close', () => {
      span.note({ 'http.response.status_code': reply.statusCode });
      if (reply.statusCode >= 500) span.fail(String(reply.statusCode));
      span.end();
    });
    tracer.resume(span.context, done);
  });
}
