export {
  aborted,
  childController,
  KeyedQueue,
  lazily,
  memoizeFor,
  onAbort,
  pause,
  TaskGroup,
  within,
} from './async/async.ts';
export { Backlog } from './async/backlog.ts';
export { RateLimiter } from './async/rate-limiter.ts';
export { BRIEF_RETRY_MS, RETRY_FOREVER, retry } from './async/retry.ts';
export {
  ConfigError,
  commaListSchema,
  databaseUrlSchema,
  flagSchema,
  parseEnv,
  retentionDaysSchema,
  type ServiceConfig,
  serviceConfigSchema,
  wholeNumber,
} from './config.ts';
export { Bucket } from './nats/bucket.ts';
export { Bus, BusDownError } from './nats/bus.ts';
export { Channel } from './nats/channel.ts';
export { fetchFile, stageFile } from './nats/chunked-files.ts';
export { DeadLetterQueue } from './nats/dead-letter-queue.ts';
export { errorOf, isBrokenSocket, isOutage } from './nats/failures.ts';
export { hold, isHeld, QUIET_AFTER_CONNECTING_MS } from './nats/holds.ts';
export { issueJob, type JobQueue, openJobQueue, type TakenJob } from './nats/jobs/job-queue.ts';
export { EventLog, type Stored } from './nats/logs/event-log.ts';
export { followFeed } from './nats/logs/feed.ts';
export { type Delivery, LogConsumer } from './nats/logs/log-consumer.ts';
export { LogFollower, readLast } from './nats/logs/log-follower.ts';
export { ask, refusalWhenBusDown, respond } from './nats/requests.ts';
export { acquirePermit } from './nats/semaphore.ts';
export { ageOfFirstMs, consumerInfo, idsIn, storeUse, unacknowledgedIn } from './nats/usage.ts';
export { readUpTo, trackRequests } from './net/http.ts';
export { networkOf } from './net/network.ts';
export {
  checkPublicUrl,
  type PublicNetwork,
  type PublicRequest,
  type PublicResponse,
  publicFetch,
} from './net/public-fetch.ts';
export { allowListSchema } from './net/public-fetch-guard.ts';
export { isSameSecret } from './net/secrets.ts';
export { decodeText } from './net/text.ts';
export { packageRoot, packageVersion } from './package-root.ts';
export {
  announceAddress,
  backendConfigSchema,
  delegatedToken,
  delegatorOf,
  findBackend,
  listenAsBackend,
  PROXY_HEADER,
  readProxyHeader,
  signProxyHeader,
} from './service/backend.ts';
export { checkStore, Recovery, type StoreCheck } from './service/recovery.ts';
export type { StatusReporter } from './service/reporter.ts';
export {
  type App,
  type RunningService,
  runService,
  type Serve,
  type Service,
  type ServiceContext,
  startService,
} from './service/service.ts';
export { UptimeMonitor } from './service/uptime.ts';
export { createLogger, type Logger, messageOf } from './telemetry/logger.ts';
export { exposition, gaugeOf, MAX_SERIES, type Metrics, metric } from './telemetry/metrics.ts';
export type { Span, TraceContext } from './telemetry/tracing.ts';
