import type { Bus } from '#kit';
import type { A2aConfig } from '../config.ts';
import type { Spectators } from '../rooms/client/spectators.ts';
import type { Rooms } from '../rooms/rooms.ts';
import type { SkillTask } from '../skill.ts';

/** One run of a skill: its task and its dependencies. */
export interface Run {
  task: SkillTask;
  /** Aborts when the task is cancelled or lost, and when the run has returned. */
  stop: AbortSignal;
  bus: Bus;
  config: A2aConfig;
  rooms: Rooms;
  spectators: Spectators;
}
