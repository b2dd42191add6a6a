import { type App, type Service, type ServiceConfig, serviceConfigSchema } from '#kit';

export const a2aGateway: Service<ServiceConfig> = {
  name: 'a2a-gateway',
  configSchema: serviceConfigSchema,
  assemble: async (): Promise<App> => ({}),
};
