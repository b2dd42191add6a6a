export { RateLimiter } from './allowances.ts';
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
} from './async.ts';
export {
  backendConfigSchema,
  delegatedToken,
  delegatorOf,
  findBackend,
  listenAsBackend,
  offerAddress,
  PROXY_HEADER,
  readProxyHeader,
  signProxyHeader,
} from './backend.ts';
export { Backlog } from './backlog.ts';
export { consumerLags, logSizes, moveQueues } from './broker-state.ts';
export { Bucket } from './bucket.ts';
export { Bus, BusDownError } from './bus.ts';
export { Channel } from './channel.ts';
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
export { DeadLetterQueue } from './dead-letter-queue.ts';
export { EventLog, type Stored } from './event-log.ts';
export { errorOf, isBrokenSocket, isOutage, LaterReleaseError } from './failures.ts';
export { GatewayUptime } from './gateway-uptime.ts';
export { holdJob, holdLease, isJobHeld, isLeaseHeld, QUIET_AFTER_CONNECTING_MS } from './holds.ts';
export { readUpTo, trackAnswers } from './http.ts';
export { issueJob, type JobQueue, openJobQueue, type TakenJob } from './job-queue.ts';
export { type Delivery, LogConsumer } from './log-consumer.ts';
export { LogFollower, readLast } from './log-follower.ts';
export { createLogger, type Logger, messageOf } from './logger.ts';
export { exposition, gaugeOf, MAX_SERIES, type Metrics, metric } from './metrics.ts';
export { followMission } from './mission-feed.ts';
export { fetchFile, stageFile } from './mission-files.ts';
export { networkOf } from './network.ts';
export { packageRoot, packageVersion } from './package-root.ts';
export {
  checkPublicUrl,
  type PublicNetwork,
  type PublicRequest,
  type PublicResponse,
  publicFetch,
} from './public-fetch.ts';
export { allowListSchema } from './public-fetch-guard.ts';
export { checkStore, Recovery, type StoreCheck } from './recovery.ts';
export type { StatusReporter } from './reporter.ts';
export { ask, refusalWhenBusDown, respond } from './requests.ts';
export { BRIEF_RETRY_MS, RETRY_FOREVER, retry } from './retry.ts';
export { isSameSecret } from './secrets.ts';
export { acquirePermit } from './semaphore.ts';
export {
  type App,
  type RunningService,
  runService,
  type Serve,
  type Service,
  type ServiceContext,
  startService,
} from './service.ts';
export { decodeText } from './text.ts';
export type { Span, TraceContext } from './tracing.ts';
export { idsIn, storeUse, unacknowledgedIn } from './usage.ts';
