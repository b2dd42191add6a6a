/** What agents ask the user. A question's id is also the id of its mail thread. */
import { accept, type Result, refuse, USER } from '#contracts';
import { unstall } from './limits.ts';
import { post } from './mail.ts';
import type { AgentRecord } from './records.ts';
import { listed, type Squad } from './squad.ts';

const MAX_OPEN_QUESTIONS = 10;

export function ask(squad: Squad, { agentId }: AgentRecord, question: string): Result<string> {
  const { questions } = squad.mission;
  if (questions.length >= MAX_OPEN_QUESTIONS) {
    return refuse(409, `The user has ${MAX_OPEN_QUESTIONS} questions to answer. Wait for mail.`);
  }
  const mail = { fromAgent: agentId, toAgent: USER, content: question };
  const { threadId } = post(squad, { ...mail, type: 'status', priority: 'high' });
  questions.push({ questionId: threadId, agentId, question, askedAt: squad.now });
  return accept(threadId);
}

export function answer(squad: Squad, content: string, questionId?: string): Result<null> {
  const { mission } = squad;
  const matching = mission.questions.filter((each) => (questionId ?? each.questionId) === each.questionId);
  const [question] = matching;
  if (!question || matching.length > 1) {
    const open = listed(mission.questions.map((each) => each.questionId));
    return mission.questions.length === 0
      ? refuse(409, 'No question is open. To tell the squad something, amend the goal.')
      : refuse(400, `Give the questionId of an open question: ${open}.`);
  }
  mission.questions = mission.questions.filter((each) => each !== question);
  unstall(mission);
  const mail = { fromAgent: USER, toAgent: question.agentId, threadId: question.questionId, content };
  post(squad, { ...mail, type: 'result', priority: 'high' });
  return accept(null);
}
