import { expect, test } from 'vitest';
import type { MissionStatus, Question } from '#contracts';
import { currentMissions } from './current-missions.ts';

const NOW = Date.parse('2030-01-02T08:00:00Z');
const mission = (name: string, status: MissionStatus, hoursAgo: number, questions = 0) => ({
  name,
  status,
  updatedAt: new Date(NOW - hoursAgo * 3_600_000).toISOString(),
  questions: Array<Question>(questions),
});

test('missions that wait for the user come first, and those that ended before last night are left out', () => {
  const missions = [
    mission('done overnight', 'completed', 6),
    mission('cancelled while asking', 'cancelled', 7, 1),
    mission('working', 'running', 0),
    mission('old', 'failed', 25),
    mission('asking', 'running', 3, 1),
    mission('long paused', 'paused', 90),
  ];
  expect(currentMissions(missions, NOW).map(({ name }) => name)).toEqual([
    'asking',
    'long paused',
    'working',
    'done overnight',
    'cancelled while asking',
  ]);
});
