import { READ_EXAM_USAGE, READ_USAGE_AVERAGES, type UsageAverages } from '#contracts';
import { ask, type Bus } from '#kit';

/**
 * The agents' average usage in games and in exams, with the `preferred` kind first. If history is down there is none,
 * so an estimate uses prices only, and each agent's `basis` says so.
 */
export async function readUsage(
  bus: Bus,
  agents: readonly { config_id: string }[],
  preferred: 'games' | 'exams',
): Promise<UsageAverages[]> {
  const configIds = agents.map(({ config_id }) => config_id);
  const requests = [READ_USAGE_AVERAGES, READ_EXAM_USAGE];
  if (preferred === 'exams') requests.reverse();
  const answers = await Promise.all(requests.map((request) => ask(bus, request, configIds)));
  return answers.flatMap((answer) => (answer.ok ? answer.value : []));
}
