import { randomUUID } from 'node:crypto';
import type { RunnerLoad } from '#contracts';
import type { App, Service } from '#kit';
import { announceAgents } from './catalog/announcer.ts';
import { builtInAgents } from './catalog/built-in.ts';
import { Catalog } from './catalog/catalog.ts';
import { type RunnerConfig, runnerConfigSchema } from './config.ts';
import { Drain } from './drain.ts';
import { takeJobs } from './moves/jobs/take-jobs.ts';
import { Slots } from './slots.ts';
import { serveRoles } from './squad/serve-roles.ts';
import { watchSlots } from './telemetry.ts';

export const agentRunner: Service<RunnerConfig> = {
  name: 'agent-runner',
  configSchema: runnerConfigSchema,
  async assemble({ config, env, bus, log, signal, hurry, run }): Promise<App> {
    const builtIn = builtInAgents(bus, config.AGORA_SERVICES.includes('analyst'));
    const catalog = await Catalog.load(config, env, builtIn);
    const runnerId = randomUUID();
    let isListed = false;
    const drain = new Drain(log, signal, hurry, config.AGORA_DRAIN_MS);
    const slots = new Slots(config.AGORA_RUNNER_SLOTS);
    const runner = { bus, log, catalog, slots, stopping: signal, drained: drain.over, drain };
    run(catalog.watch(log, signal));
    run(announceAgents(runner, runnerId, signal, (listed) => (isListed = listed)));
    run(takeJobs(runner, signal));
    if (config.AGORA_SERVICES.includes('squad-coordinator')) run(serveRoles(runner, runnerId));
    const load = (): RunnerLoad => ({
      slots: slots.capacity,
      busy: slots.busy,
      agents: catalog.listing.agents.flatMap(({ id, problem }) => (problem === null ? id : [])),
      roles: catalog.readyRoles.map(({ role }) => role),
    });
    watchSlots(bus.metrics, load);
    return {
      load,
      waitingFor: () => (drain.over.aborted ? [] : drain.underWay),
      check: async () => (isListed ? null : 'It has not announced its agents yet.'),
    };
  },
};
