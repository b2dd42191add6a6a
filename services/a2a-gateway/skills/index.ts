/** Builds the `Skills` object through which the core routes and runs every skill. */
import { childController, type ServiceContext } from '#kit';
import type { A2aConfig } from '../config.ts';
import { Spectators } from '../rooms/client/spectators.ts';
import { findMember } from '../rooms/directory.ts';
import { Rooms } from '../rooms/rooms.ts';
import type { Skills, SkillTask } from '../skill.ts';
import { CARDS, HELP, USAGE } from './cards.ts';
import { listen } from './chat/listen.ts';
import { explore, join } from './chat/move.ts';
import { speak } from './chat/speak.ts';
import { mission } from './mission/mission.ts';
import { textAndData } from './parts.ts';
import { play } from './play/play.ts';
import { isSkillName, REQUEST_SCHEMAS, type RequestOf, type SkillName } from './requests.ts';
import { privateSkillOf, route } from './route.ts';
import type { Run } from './run.ts';

const SKILLS: { [Name in SkillName]: (run: Run, request: RequestOf<Name>) => Promise<void> } = {
  say: (run, request) => speak(run, 'say', request),
  emote: (run, request) => speak(run, 'emote', request),
  whisper: (run, request) => speak(run, 'whisper', request),
  listen,
  join,
  explore,
  play,
  mission,
  help: ({ task }) => task.report({ state: 'completed', parts: textAndData(HELP, { skills: USAGE }) }),
};

export function createSkills(context: ServiceContext<A2aConfig>): Skills {
  const { bus, config } = context;
  const rooms = new Rooms(context);
  const spectators = new Spectators(rooms.playground);
  return {
    cards: CARDS,
    route,
    privateSkillOf,
    async run(skill: string, task: SkillTask): Promise<void> {
      if (!isSkillName(skill)) throw new Error(`There is no skill "${skill}"`);
      const running = childController(task.cancelled, task.lost);
      try {
        await runSkill(skill, { task, stop: running.signal, bus, config, rooms, spectators });
      } finally {
        running.abort();
      }
    },
    findMember: (name) => findMember(rooms, name),
  };
}

function runSkill<Name extends SkillName>(skill: Name, run: Run): Promise<void> {
  return SKILLS[skill](run, REQUEST_SCHEMAS[skill].parse(run.task.request) as RequestOf<Name>);
}
