/** A coordinator, a runner and a scripted model in this process, shared by the tests of one file. */
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Collection, MongoClient } from 'mongodb';
import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { CREATE_MISSION, type Limits } from '#contracts';
import { connectBus } from '#harness/bus';
import { scratchFolder } from '#harness/run';
import { createMongoDatabase, startNats } from '#harness/servers';
import { type Bus, type RunningService, type Service, type ServiceConfig, startService } from '#kit';
import {
  type Script,
  type ScriptedModel,
  startScriptedModel,
} from '../../../../infra/cli/demo/scripted-model.ts';
import { squadCoordinator } from '../../../squad-coordinator/app.ts';
import { agentRunner } from '../../app.ts';
import { demand, WatchedMission } from './watched-mission.ts';

/** The price of every role but the writer, which has one only while a mission has a budget. */
export const PRICE = { input: 10, output: 10 };
export const CONTEXT_TOKENS = 60_000;

const MISSION_MARK = /mission-mark-([0-9a-f-]{36})/;

/** How the roles of a test reach the scripted model. */
export interface DriverSetup {
  /** Entries of agora.yaml. `role` must name a model with no known price. */
  configure(modelUrl: string): { agents?: object; role: object; squad?: object };
  /** Added to the runner's variables. */
  env?: NodeJS.ProcessEnv;
  /** For a driver that starts a process for every turn, so that the long mission needs fewer turns. */
  callsPerLongTurn?: number;
}

export class SquadHarness {
  bus!: Bus;
  #model!: ScriptedModel;
  #coordinator: RunningService | null = null;
  #runner: RunningService | null = null;
  #env: NodeJS.ProcessEnv = {};
  readonly #setup: DriverSetup;
  readonly #scripts = new Map<string, Script>();

  /** Registers `beforeAll` and `afterAll` hooks, so construct it at the top of a file or in `describe`. */
  constructor(setup: DriverSetup) {
    this.#setup = setup;
    let stopNats = async (): Promise<void> => {};
    beforeAll(async () => {
      const [nats, MONGODB_URL] = await Promise.all([startNats(), createMongoDatabase()]);
      stopNats = nats.stop;
      this.bus = await connectBus(nats.serviceUrl);
      this.#model = await startScriptedModel((view) => {
        const script = this.#scripts.get(MISSION_MARK.exec(view.userText)?.[1] ?? '');
        return script
          ? script(view)
          : { status: 400, message: 'The prompt holds no goal of a running test.' };
      });
      this.#env = {
        NATS_URL: nats.serviceUrl,
        MONGODB_URL,
        AGORA_LOG_LEVEL: process.env.AGORA_LOG_LEVEL ?? 'silent',
        AGORA_CONFIG: writeAgentsFile(setup, this.#model.url),
        AGORA_DETECT_CLIS: 'false',
        ...setup.env,
      };
      await Promise.all([this.startCoordinator(), this.startRunner()]);
    });
    afterAll(async () => {
      await this.stopRunner();
      await this.stopCoordinator();
      await Promise.all([this.#model?.stop(), this.bus?.close()]);
      await stopNats();
    });
  }

  /** Starts a mission whose agents all follow the script. It is cancelled when the test ends. */
  async start(
    script: Script,
    limits: Partial<Limits> = {},
    owner: string | null = null,
  ): Promise<WatchedMission> {
    // A budget is refused while any role has no price.
    if (limits.maxBudgetUsd !== undefined) await this.configureRoles({ writer: { price: PRICE } });
    const missionId = randomUUID();
    const calls: WatchedMission['calls'] = [];
    this.#scripts.set(missionId, (view) => {
      calls.push(view);
      return script(view);
    });
    const goal = `Do as the script says. mission-mark-${missionId}`;
    const { directorId } = await demand(this.bus, CREATE_MISSION, {
      missionId,
      goal,
      limits,
      files: [],
      owner,
    });
    const mission = new WatchedMission(this.bus, missionId, directorId, calls);
    onTestFinished(() => mission.cancel());
    return mission;
  }

  async startCoordinator(): Promise<void> {
    this.#coordinator = await this.#start(squadCoordinator);
  }

  async stopCoordinator(): Promise<void> {
    await this.#coordinator?.stop();
    this.#coordinator = null;
  }

  async startRunner(): Promise<void> {
    this.#runner = await this.#start(agentRunner);
  }

  async stopRunner(): Promise<void> {
    await this.#runner?.stop();
    this.#runner = null;
  }

  /** Ends an agent's lease without telling its runner, and makes the agent due, as after a crash. */
  takeLease(agentId: string): Promise<void> {
    return this.#damage(
      (agents) => agents.updateOne({ agentId }, { $inc: { epoch: 1 }, $set: { leaseUntil: new Date(0) } }),
      'agents',
    );
  }

  loseTranscript(agentId: string): Promise<void> {
    return this.#damage((pages) => pages.deleteMany({ agentId }));
  }

  /** Truncates the transcript's last page, as a crash between two pages would. */
  tearTranscript(agentId: string): Promise<void> {
    const tear = [{ $set: { text: { $substrCP: ['$text', 0, 20] } } }];
    return this.#damage((pages) => pages.findOneAndUpdate({ agentId }, tear, { sort: { page: -1 } }));
  }

  replaceTranscript(agentId: string, text: string): Promise<void> {
    return this.#damage((pages) => pages.updateMany({ agentId }, { $set: { text } }));
  }

  /** Restarts the runner with more keys for some roles, until the test ends. */
  async configureRoles(extra: Record<string, object>): Promise<void> {
    const restartWith = async (AGORA_CONFIG: string | undefined): Promise<void> => {
      await this.stopRunner();
      this.#env = { ...this.#env, AGORA_CONFIG };
      await this.startRunner();
    };
    const usual = this.#env.AGORA_CONFIG;
    onTestFinished(() => restartWith(usual));
    await restartWith(writeAgentsFile(this.#setup, this.#model.url, extra));
  }

  async #damage(harm: (pages: Collection) => Promise<unknown>, name = 'transcripts'): Promise<void> {
    const client = new MongoClient(this.#env.MONGODB_URL ?? '');
    await harm(client.db().collection(name)).finally(() => client.close());
  }

  async #start<Config extends ServiceConfig>(service: Service<Config>): Promise<RunningService> {
    const running = await startService(service, this.#env);
    await vi.waitUntil(async () => (await running.check()) === null, { timeout: 60_000, interval: 10 });
    return running;
  }
}

function writeAgentsFile(setup: DriverSetup, modelUrl: string, extra: Record<string, object> = {}): string {
  const { agents, role, squad } = setup.configure(modelUrl);
  const priced = { price: PRICE };
  const roles = { director: priced, researcher: priced, analyst: priced, general: priced, writer: {} };
  const path = join(scratchFolder('squad'), 'agora.yaml');
  const common = { ...role, context_tokens: CONTEXT_TOKENS };
  writeFileSync(path, JSON.stringify({ agents, squad: { default: common, ...roles, ...squad, ...extra } }));
  return path;
}
