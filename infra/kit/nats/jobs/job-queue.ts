import { AckPolicy, createInbox, type Msg, nanos } from 'nats';
import type { QueueSpec } from '#contracts';
import { childController, onAbort } from '../../async/async.ts';
import type { TraceContext } from '../../telemetry/tracing.ts';
import { type Bus, INBOX_PREFIX, type Link } from '../bus.ts';
import { causeOf, compiled } from '../decode.ts';
import { onElection } from '../elections.ts';
import { nullOn, STORE_REFUSED } from '../errors.ts';
import { parseAckSubject } from './ack-subject.ts';
import { JobTriage } from './job-triage.ts';

/** How long a worker may go without renewing a job's lease before the job goes to another worker. */
const JOB_LEASE_MS = 5000;
const LONG_POLL_MS = 10_000;
const POLL_GRACE_MS = 2000;
const MAX_RUNNING_JOBS = 10_000;
const FORGET_IDLE_QUEUE_AFTER_MS = 3_600_000;

/** Adds a job to the target's queue. Returns false if the same job is waiting or running, or the stream is full. */
export async function issueJob<Job, Target>(
  bus: Bus,
  spec: QueueSpec<Job, Target>,
  target: Target,
  job: Job,
): Promise<boolean> {
  const subject = `${spec.prefix}.${spec.queueOf(target)}.${spec.keyOf(job)}`;
  const published = bus.link.jetstream.publish(subject, JSON.stringify(job), {
    headers: bus.tracer?.headers(),
  });
  return (await nullOn(STORE_REFUSED, published)) !== null;
}

/** A job that this worker has taken. Its lease is renewed until one of the methods is called. */
export interface TakenJob<Job> {
  job: Job;
  redelivered: boolean;
  /** The span that issued the job, if tracing is on. */
  trace?: TraceContext;
  finish(): void;
  handBack(delayMs?: number): void;
  /** Returns the job to the queue, or makes it a dead letter after repeated failures that are not outages. */
  fail(error: unknown, delayMs: number): Promise<void>;
}

export interface JobQueue<Job> {
  /** The next job, or null after a long poll without one. */
  wait(): Promise<TakenJob<Job> | null>;
  /** The next job, or null without waiting. */
  poll(): Promise<TakenJob<Job> | null>;
  /** Calls `onJob` for each job that arrives, until `count` have arrived or the long poll ends. */
  waitForMany(count: number, onJob: (taken: TakenJob<Job>) => void): Promise<void>;
}

/** Opens the target's queue for taking jobs. Call it on every new connection: a restart of NATS loses the queue. */
export async function openJobQueue<Job, Target>(
  bus: Bus,
  link: Link,
  spec: QueueSpec<Job, Target>,
  target: Target,
  signal: AbortSignal,
): Promise<JobQueue<Job>> {
  const { stream, prefix } = spec;
  const name = link.consumerName(spec.queueOf(target));
  await link.manager.consumers.add(stream, {
    durable_name: name,
    filter_subject: `${prefix}.${spec.queueOf(target)}.>`,
    ack_policy: AckPolicy.Explicit,
    ack_wait: nanos(JOB_LEASE_MS),
    max_ack_pending: MAX_RUNNING_JOBS,
    inactive_threshold: nanos(FORGET_IDLE_QUEUE_AFTER_MS),
  });
  let term = childController(signal);
  onElection(link.nats, { stream, consumer: name }, signal, () => {
    term.abort();
    term = childController(signal);
  });
  const triage = new JobTriage(bus, spec);
  const take = async (request: PullRequest, onJob: (taken: TakenJob<Job>) => void): Promise<void> => {
    const deadLettering: Promise<unknown>[] = [];
    await pull(link, `${stream}.${name}`, request, term.signal, (message) => {
      let job: Job;
      try {
        job = compiled(spec.schema).parse(message.json());
      } catch (error) {
        // If the dead letter cannot be stored, the job stays unacknowledged and is delivered again.
        const kept = triage.deadLetter(message, 'unreadable', causeOf(error));
        return void deadLettering.push(
          kept.then((isKept) => isKept && message.respond('+ACK')).catch(() => {}),
        );
      }
      onJob(leased(job, message, link, triage, bus.tracer?.contextIn(message.headers)));
    });
    await Promise.all(deadLettering);
  };
  const takeOne = async (request: PullRequest): Promise<TakenJob<Job> | null> => {
    const taken: TakenJob<Job>[] = [];
    await take(request, (job) => taken.push(job));
    return taken[0] ?? null;
  };
  const expires = nanos(LONG_POLL_MS);
  return {
    wait: () => takeOne({ batch: 1, expires }),
    poll: () => takeOne({ batch: 1, no_wait: true }),
    waitForMany: (batch, onJob) => take({ batch, expires }, onJob),
  };
}

type PullRequest = { batch: number } & ({ expires: number } | { no_wait: true });

// Asks for a batch of jobs. The client's `next()` and `fetch()` can neither be cancelled nor return at once.
function pull(
  { nats }: Link,
  queue: string,
  request: PullRequest,
  signal: AbortSignal,
  onMessage: (message: Msg) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) return resolve();
    const reply = createInbox(INBOX_PREFIX);
    let wanted = request.batch;
    const subscription = nats.subscribe(reply, {
      callback: (error, message) => {
        if (error) return end(error);
        const status = message.headers?.code ?? 0;
        if (status === 404 || status === 408) return end();
        if (status !== 0)
          return end(new Error(`the queue answered ${status} ${message.headers?.description}`));
        onMessage(message);
        if (--wanted === 0) end();
      },
    });
    nats.publish(`$JS.API.CONSUMER.MSG.NEXT.${queue}`, JSON.stringify(request), { reply });
    const overdue = setTimeout(
      () => end(new Error('the queue did not answer')),
      LONG_POLL_MS + POLL_GRACE_MS,
    );
    const withdraw = onAbort(signal, () => end());
    function end(error?: Error): void {
      clearTimeout(overdue);
      withdraw();
      subscription.unsubscribe();
      if (error) reject(error);
      else resolve();
    }
  });
}

function leased<Job>(
  job: Job,
  message: Msg,
  { nats }: Link,
  triage: JobTriage,
  trace?: TraceContext,
): TakenJob<Job> {
  const tell = (word: string): void => {
    if (!nats.isClosed()) message.respond(word);
  };
  const renewal = setInterval(() => tell('+WPI'), JOB_LEASE_MS / 3);
  const release = (word: string): void => {
    clearInterval(renewal);
    tell(word);
  };
  const handBack = (delayMs?: number): void =>
    release(delayMs ? `-NAK ${JSON.stringify({ delay: nanos(delayMs) })}` : '-NAK');
  return {
    job,
    trace,
    redelivered: parseAckSubject(message.reply).deliveries !== 1,
    finish: () => release('+ACK'),
    handBack,
    fail: async (error, delayMs) =>
      (await triage.failed(message, error)) ? release('+ACK') : handBack(delayMs),
  };
}
