/**
 * A manifest says how a tournament, an exam or a comparison was set up, so that it can be run again. Users save and edit
 * manifests, so each fact appears only once, and whatever a run can do without may be left out.
 */
import { z } from 'zod';
import {
  agentIdSchema,
  agentKindSchema,
  configIdSchema,
  configurationSchema,
  moveTimeoutMsSchema,
  priceSchema,
} from '../agents/agents.ts';
import type { Snapshot } from '../agents/snapshot.ts';
import { request } from '../bus/specs.ts';
import { comparisonRequestSchema } from '../exam/comparison.ts';
import { type ExamState, examRequestSchema } from '../exam/exam.ts';
import {
  MAX_ENTRANTS,
  type TournamentState,
  tournamentFormatSchema,
  tournamentRequestSchema,
} from '../tournament/tournament.ts';

function orNull<Value>(schema: z.ZodType<Value>): z.ZodDefault<z.ZodNullable<z.ZodType<Value>>> {
  return schema.nullable().default(null);
}

const manifestAgentSchema = z.strictObject({
  id: agentIdSchema,
  config_id: orNull(configIdSchema).describe('If it is null, any configuration of the agent may play.'),
  kind: orNull(agentKindSchema),
  model: orNull(z.string()),
  timeout_ms: orNull(moveTimeoutMsSchema).describe('The time that it had for each answer.'),
  price: orNull(priceSchema),
  configuration: orNull(configurationSchema),
});
export type ManifestAgent = z.infer<typeof manifestAgentSchema>;

const versionsSchema = z.strictObject({
  agora: orNull(z.string()),
  bank: orNull(z.int()).describe("The bank of an exam's positions."),
  openings: orNull(z.int()).describe("The list of a tournament's openings."),
  reply_reader: orNull(z.int()),
});

const commonShape = {
  id: orNull(z.uuid()).describe('The run that the manifest describes.'),
  started_at: orNull(z.string()).describe('When that run started.'),
  seed: z.int('seed is a whole number'),
  versions: versionsSchema.prefault({}).describe('A version is null if it is unknown or does not apply.'),
  agents: z.array(manifestAgentSchema).min(1).max(MAX_ENTRANTS),
};

const manifest_version = z.literal(1, 'this version of Agora reads only manifest_version 1');

/** The fields of a request that a manifest holds outside its `request`. */
const ELSEWHERE = { agents: true, seed: true } as const;

export const manifestSchema = z
  .discriminatedUnion(
    'kind',
    [
      z.strictObject({
        manifest_version,
        kind: z.literal('tournament'),
        // A request's `format` accepts other spellings by a transform, which a response's schema may not have.
        request: tournamentRequestSchema
          .omit(ELSEWHERE)
          .extend({ format: tournamentFormatSchema.optional() }),
        ...commonShape,
      }),
      z.strictObject({
        manifest_version,
        kind: z.literal('exam'),
        request: examRequestSchema.omit({ ...ELSEWHERE, bank: true }),
        ...commonShape,
      }),
      z.strictObject({
        manifest_version,
        kind: z.literal('comparison'),
        request: comparisonRequestSchema.omit({ ...ELSEWHERE, bank: true, budget_usd: true }),
        ...commonShape,
      }),
    ],
    'a manifest is an object whose kind is tournament, exam or comparison',
  )
  .describe('How a run was set up. `request` holds the rest of the request that started it.');
export type Manifest = z.infer<typeof manifestSchema>;
export type RunKind = Manifest['kind'];

export const manifestCheckSchema = z.object({
  differences: z
    .array(z.object({ agent: z.string().nullable(), message: z.string() }))
    .describe('What would make this another experiment. The run should not start unless this is empty.'),
  notes: z.array(z.string()).describe('What else has changed, such as a price.'),
  request: z
    .record(z.string(), z.unknown())
    .describe('The body that starts the run, for POST /api/tournaments, /api/exams or /api/comparisons.'),
});
export type ManifestCheck = z.infer<typeof manifestCheckSchema>;

/** The manifest of a tournament or an exam, or null if history has none with this id. */
export const READ_MANIFEST = request(
  'history',
  'manifest',
  z.object({ id: z.uuid() }),
  manifestSchema.nullable(),
);

/** Builds a run's manifest from its first state. */
export function manifestOf(state: TournamentState | ExamState, snapshot: Snapshot): Manifest {
  const isExam = 'exam_id' in state;
  const common = {
    manifest_version: 1 as const,
    id: isExam ? state.exam_id : state.tournament_id,
    started_at: state.started_at,
    seed: state.seed,
    versions: {
      agora: snapshot.agora_version,
      bank: isExam ? state.bank : null,
      openings: isExam ? null : state.openings_version,
      reply_reader: snapshot.reader_version,
    },
    agents: state.entrants.map(({ id, config_id, kind, timeout_ms }) => {
      const recorded = snapshot.agents.find((agent) => agent.id === id);
      const { model = null, price = null, configuration = null } = recorded ?? {};
      return { id, config_id, kind, model, timeout_ms, price, configuration };
    }),
  };
  const { concurrency, max_cost_usd, max_calls } = state;
  const limits = { move_timeout_ms: snapshot.move_timeout_ms, concurrency, max_cost_usd, max_calls };
  if (!isExam && state.comparison) {
    const played = { games: true, margin: state.comparison.margin, pairs: state.pairs };
    return { ...common, kind: 'comparison', request: { ...played, ...limits } };
  }
  if (!isExam)
    return {
      ...common,
      kind: 'tournament',
      request: { format: state.format, pairs: state.pairs, ...limits },
    };
  const asked = { positions: state.positions, fresh: state.fresh, ...limits };
  return state.comparison
    ? { ...common, kind: 'comparison', request: { margin: state.comparison.margin, ...asked } }
    : { ...common, kind: 'exam', request: asked };
}
