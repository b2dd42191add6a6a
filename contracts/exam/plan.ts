import type { Announcement, KnownAgent } from '../agents/agents.ts';
import { accept, type Result, refuse } from '../bus/problem.ts';
import { DEFAULT_COMPARISON_PAIRS } from '../study/sequential.ts';
import { findEntrants } from '../tournament/plan.ts';
import { DEFAULT_EXAM_POSITIONS, type ExamRequest } from './exam.ts';
import { type BankVersion, LATEST_BANK_VERSION } from './position.ts';

export interface ExamPlan {
  agents: KnownAgent[];
  bank: BankVersion;
  positions: number;
}

/** Who would be asked how many positions, or why the exam cannot start. A `margin` makes the exam a comparison. */
export function planExam(
  request: ExamRequest,
  announcements: readonly Announcement[],
  margin?: number,
): Result<ExamPlan> {
  const isComparison = margin !== undefined;
  if (isComparison && request.agents.length !== 2) return refuse(400, 'A comparison takes two agents.');
  const agents = findEntrants(request, announcements, {
    human: 'cannot take an exam',
    twins: isComparison ? 'an agent cannot be compared with itself' : 'would give the same answers',
  });
  if (!agents.ok) return agents;
  return accept({
    agents: agents.value,
    bank: request.bank ?? LATEST_BANK_VERSION,
    positions: request.positions ?? (isComparison ? DEFAULT_COMPARISON_PAIRS : DEFAULT_EXAM_POSITIONS),
  });
}
