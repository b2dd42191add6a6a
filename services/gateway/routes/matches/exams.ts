import { pick } from 'es-toolkit';
import { z } from 'zod';
import {
  agentIdSchema,
  answerNumberSchema,
  answersQuerySchema,
  type BudgetedExam,
  budgetedExamSchema,
  type Estimate,
  type ExamPlan,
  type ExamRequest,
  type ExamView,
  estimateSchema,
  examAnswerSchema,
  examCreatedSchema,
  examIdSchema,
  examSummarySchema,
  examViewSchema,
  FIND_REUSABLE_POSITIONS,
  LIST_EXAM_ANSWERS,
  LIST_EXAMS,
  MAX_EXAM_POSITIONS,
  pagingSchema,
  planExam,
  READ_EXAM,
  ROSTER_BUCKET,
  type Sizing,
  START_EXAM,
  STEER_EXAM,
  sizingSchema,
} from '#contracts';
import { ask, Bucket, type Bus } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { linkNextPage } from '../../http/paging.ts';
import { askOrThrow, httpError, valueOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';
import { type Order, steeringRoutes, viewAfter } from '../../http/steering.ts';
import { withLongText } from '../../readers/long-texts.ts';
import { readUsage } from '../../readers/usage.ts';
import { capOf, reserveFor, sizeToBudget } from '../../studies/budget.ts';
import { examEstimateOf } from './estimate.ts';

const MIN_BUDGETED_POSITIONS = 20;

const params = z.object({ id: examIdSchema });
const returns = examViewSchema;

export function examRoutes(server: Server, gateway: Gateway): void {
  const { bus } = gateway;
  server.post(
    '/api/exams',
    route({
      summary: 'Start an exam',
      headers: idempotencyHeadersSchema,
      body: budgetedExamSchema,
      returns: examCreatedSchema.extend({ sized: sizingSchema.optional() }),
    }),
    (request) =>
      createOnce(bus, request, async (exam_id) => ({
        exam_id,
        sized: await startExam(gateway, exam_id, request.body),
      })),
  );

  server.post(
    '/api/exams/estimate',
    route({
      summary: 'Check an exam and estimate what it would take, starting nothing',
      body: budgetedExamSchema,
      returns: estimateSchema,
    }),
    ({ body }) => estimateExam(gateway, body),
  );

  server.get(
    '/api/exams',
    route({
      summary: 'Exams, newest first',
      querystring: pagingSchema,
      returns: z.array(examSummarySchema),
      open: true,
    }),
    async ({ query }, reply) => {
      const page = await askOrThrow(bus, LIST_EXAMS, query);
      linkNextPage(reply, page.next_cursor);
      return page.exams;
    },
  );

  server.get(
    '/api/exams/:id',
    route({ summary: 'An exam as it stands, with its results', params, returns, open: true }),
    (request) => askOrThrow(bus, READ_EXAM, { exam_id: request.params.id }),
  );

  steeringRoutes(server, '/api/exams', { params, returns }, (id, order) => steerExam(bus, id, order));
  answerRoutes(server, bus);
}

function answerRoutes(server: Server, bus: Bus): void {
  server.get(
    '/api/exams/:id/answers',
    route({
      summary: "An exam's answers in the order of its positions, with long replies abridged",
      params,
      querystring: answersQuerySchema,
      returns: z.array(examAnswerSchema),
    }),
    async ({ params: { id }, query }, reply) => {
      const page = await askOrThrow(bus, LIST_EXAM_ANSWERS, { ...query, exam_id: id });
      linkNextPage(reply, page.next_cursor);
      return page.answers;
    },
  );

  server.get(
    '/api/exams/:id/answers/:agent/:number',
    route({
      summary: 'One answer, with its whole reply and reasoning',
      params: params.extend({ agent: agentIdSchema, number: z.coerce.number().pipe(answerNumberSchema) }),
      returns: examAnswerSchema,
    }),
    async ({ params: { id, agent, number } }) => {
      const { answers } = await askOrThrow(bus, LIST_EXAM_ANSWERS, { exam_id: id, agent, number, limit: 1 });
      const [answer] = answers;
      if (!answer) throw httpError(404, `"${agent}" has not answered position ${number} of the exam ${id}.`);
      return { ...answer, attempt: await withLongText(bus, answer.attempt) };
    },
  );
}

export function steerExam(bus: Bus, exam_id: string, order: Order): Promise<ExamView> {
  return viewAfter(ask(bus, STEER_EXAM, { exam_id, ...order }), `exam ${exam_id}`, () =>
    askOrThrow(bus, READ_EXAM, { exam_id }),
  );
}

/** Starts an exam, or with `margin` a comparison. Returns what its budget bought, if it has one. */
export async function startExam(
  gateway: Gateway,
  exam_id: string,
  body: BudgetedExam,
  margin?: number,
): Promise<Sizing | undefined> {
  requireHistory(gateway.config);
  const { budget_usd, ...request } = body;
  const sized = budget_usd === undefined ? undefined : (await estimateExam(gateway, body, margin)).sized;
  await askOrThrow(gateway.bus, START_EXAM, { exam_id, request: { ...request, ...sized }, margin });
  return sized;
}

export async function estimateExam(
  { bus, config }: Gateway,
  { budget_usd, ...request }: BudgetedExam,
  margin?: number,
): Promise<Estimate> {
  requireHistory(config);
  const planned = valueOrThrow(planExam(request, await new Bucket(bus, ROSTER_BUCKET).values(), margin));
  // A budget never makes a comparison longer than it would be without one.
  const given = margin === undefined ? request.positions : planned.positions;
  const plan = budget_usd === undefined ? planned : { ...planned, positions: given ?? MAX_EXAM_POSITIONS };
  const [usage, reusable] = await Promise.all([
    readUsage(bus, plan.agents, 'exams'),
    findReusable(bus, request, plan),
  ]);
  const estimateAt = (positions: number): Estimate =>
    examEstimateOf(request, { ...plan, positions }, usage, reusable);
  if (budget_usd === undefined) return estimateAt(plan.positions);
  const range = { unit: 'position', least: MIN_BUDGETED_POSITIONS, most: MAX_EXAM_POSITIONS, given } as const;
  const positions = valueOrThrow(sizeToBudget(budget_usd, range, estimateAt, reserveFor(plan.agents)));
  return {
    ...estimateAt(positions),
    sized: { positions, max_cost_usd: capOf(budget_usd, request.max_cost_usd) },
  };
}

/** Only history can show an exam, so in a stack without that service an exam would pay for results that nobody sees. */
function requireHistory({ AGORA_SERVICES }: Gateway['config']): void {
  if (!AGORA_SERVICES.includes('history'))
    throw httpError(409, 'An exam needs the history service, which scores it. Start Agora with it.');
}

/**
 * For each agent, the numbers of the positions that it need not be asked. There are none if the seed has yet to be
 * drawn or a service is away, so the estimate then errs on the high side.
 */
async function findReusable(
  bus: Bus,
  { seed, fresh, move_timeout_ms }: ExamRequest,
  { agents, bank, positions }: ExamPlan,
): Promise<number[][]> {
  if (fresh || seed === undefined) return [];
  const found = await ask(bus, FIND_REUSABLE_POSITIONS, {
    agents: agents.map((agent) => pick(agent, ['kind', 'config_id', 'timeout_ms'])),
    bank,
    seed,
    positions,
    move_timeout_ms,
  });
  return found.ok ? found.value : [];
}
