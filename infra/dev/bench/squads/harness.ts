import { ApiClient, missionCreatedSchema } from '#contracts';
import type { PrivateRunner, PrivateStack } from '../../../cli/demo/private-stack.ts';
import { type Script, type ScriptedModel, startScriptedModel } from '../../../cli/demo/scripted-model.ts';
import { scriptedRoles } from '../../../cli/demo/scripted-roles.ts';
import { withStack } from '../measure/with-stack.ts';

/** A stack with default settings, and a scripted `api` model in every role. */
export interface Harness {
  stack: PrivateStack;
  api: ApiClient;
  model: ScriptedModel;
  /** The model's current script. Each measurement replaces it. */
  script: Script;
  startRunner(): Promise<PrivateRunner>;
}

export function withHarness<Value>(use: (harness: Harness) => Promise<Value>): Promise<Value> {
  return withStack('squads', async (stack) => {
    const model = await startScriptedModel((view) => harness.script(view));
    const harness: Harness = {
      stack,
      model,
      api: new ApiClient(stack.url),
      script: () => ({}),
      startRunner: () => stack.startRunner(scriptedRoles('api', model.url)),
    };
    return use(harness).finally(() => model.stop());
  });
}

export function startMission({ api }: Harness): Promise<{ missionId: string; directorId: string }> {
  return api.create('/api/missions', { goal: 'Be measured.' }, missionCreatedSchema);
}
