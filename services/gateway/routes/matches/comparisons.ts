/** A comparison is an exam of two agents or, with `games`, a tournament of two. These routes show both alike. */
import { z } from 'zod';
import {
  type BudgetedExam,
  type BudgetedTournament,
  type ComparisonRequest,
  type ComparisonView,
  comparisonCreatedSchema,
  comparisonRequestSchema,
  comparisonViewOf,
  comparisonViewSchema,
  DEFAULT_COMPARISON_MARGIN,
  DEFAULT_COMPARISON_PAIRS,
  type ExamView,
  estimateSchema,
  LIST_COMPARISONS,
  pagingSchema,
  READ_EXAM,
  READ_TOURNAMENT,
  sizingSchema,
  TOURNAMENT_LOG,
  type TournamentView,
} from '#contracts';
import { ask, EventLog } from '#kit';
import type { Gateway, Server } from '../../gateway.ts';
import { createOnce, idempotencyHeadersSchema } from '../../http/idempotency.ts';
import { linkNextPage } from '../../http/paging.ts';
import { askOrThrow, httpError, valueOrThrow } from '../../http/problems.ts';
import { route } from '../../http/route.ts';
import { steeringRoutes } from '../../http/steering.ts';
import { estimateExam, startExam, steerExam } from './exams.ts';
import { estimateTournament, startTournament, steerTournament } from './tournaments.ts';

const params = z.object({
  id: z.uuid('a comparison id is a UUID, as given by POST /api/comparisons').toLowerCase(),
});
const returns = comparisonViewSchema;

type Run = { margin: number } & (
  | { method: 'exam'; request: BudgetedExam }
  | { method: 'games'; request: BudgetedTournament }
);

export function comparisonRoutes(server: Server, gateway: Gateway): void {
  creationRoutes(server, gateway);
  const { bus } = gateway;

  server.get(
    '/api/comparisons',
    route({
      summary: 'Comparisons, newest first',
      querystring: pagingSchema,
      returns: z.array(returns),
      open: true,
    }),
    async ({ query }, reply) => {
      const page = await askOrThrow(bus, LIST_COMPARISONS, query);
      linkNextPage(reply, page.next_cursor);
      const views: ComparisonView[] = [];
      for (const id of page.ids) views.push(await readComparison(gateway, id));
      return views;
    },
  );

  server.get(
    '/api/comparisons/:id',
    route({ summary: 'A comparison as it stands, with its verdict', params, returns, open: true }),
    (request) => readComparison(gateway, request.params.id),
  );

  steeringRoutes(server, '/api/comparisons', { params, returns }, async (id, order) => {
    const { method } = await readComparison(gateway, id);
    return comparisonViewOf(
      await (method === 'exam' ? steerExam(bus, id, order) : steerTournament(gateway, id, order)),
    );
  });
}

function creationRoutes(server: Server, gateway: Gateway): void {
  const { bus } = gateway;
  server.post(
    '/api/comparisons',
    route({
      summary: 'Start a comparison of two agents, which stops at its verdict',
      headers: idempotencyHeadersSchema,
      body: comparisonRequestSchema,
      returns: comparisonCreatedSchema.extend({ sized: sizingSchema.optional() }),
    }),
    (request) => {
      const run = runOf(request.body);
      return createOnce(bus, request, async (id) => {
        const { method, request, margin } = run;
        const sized = await (method === 'exam'
          ? startExam(gateway, id, request, margin)
          : startTournament(bus, id, request, margin));
        return { comparison_id: id, sized };
      });
    },
  );

  server.post(
    '/api/comparisons/estimate',
    route({
      summary: 'Check a comparison and estimate the most that it would take, starting nothing',
      body: comparisonRequestSchema,
      returns: estimateSchema,
    }),
    ({ body }) => {
      const { method, request, margin } = runOf(body);
      return method === 'exam' ? estimateExam(gateway, request, margin) : estimateTournament(bus, request);
    },
  );
}

/** The exam or tournament that a request asks for. Throws a 400 if the request mixes the options of both. */
function runOf({ games, pairs, margin = DEFAULT_COMPARISON_MARGIN, ...request }: ComparisonRequest): Run {
  const [a, b] = request.agents;
  if (a === b) throw httpError(400, `"${a}" cannot be compared with itself. Name two different agents.`);
  if (!games) {
    if (pairs === undefined) return { method: 'exam', request, margin };
    throw httpError(400, '`pairs` applies only with `games`. Without it, `positions` limits the comparison.');
  }
  const { positions, bank, fresh, ...shared } = request;
  // `fresh: false` asks for nothing, so a client may always send it.
  const misplaced = Object.entries({ positions, bank, fresh }).find(([, value]) => value);
  if (misplaced)
    throw httpError(
      400,
      `\`${misplaced[0]}\` is an exam's option, and does not apply with \`games\`. \`pairs\` limits the games.`,
    );
  return { method: 'games', request: { ...shared, pairs: pairs ?? DEFAULT_COMPARISON_PAIRS }, margin };
}

/** Throws a 404 for an unknown id, or for an exam or tournament that is not a comparison. */
async function readComparison(gateway: Gateway, id: string): Promise<ComparisonView> {
  const run = await readRun(gateway, id);
  const view = run && comparisonViewOf(run);
  if (!view) throw httpError(404, `There is no comparison ${id}. GET /api/comparisons lists them.`);
  return view;
}

async function readRun(
  { bus, readTournament }: Gateway,
  id: string,
): Promise<ExamView | TournamentView | null> {
  // Look in the tournaments' log first, so that a comparison by games can be followed while history is away.
  if (await new EventLog(bus, TOURNAMENT_LOG).last(id)) return readTournament(id);
  const exam = await ask(bus, READ_EXAM, { exam_id: id });
  if (exam.ok || exam.problem.status !== 404) return valueOrThrow(exam);
  return (await askOrThrow(bus, READ_TOURNAMENT, { tournament_id: id })) && readTournament(id);
}
