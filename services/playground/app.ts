import { type App, type Service, type ServiceConfig, serviceConfigSchema } from '#kit';

export const playground: Service<ServiceConfig> = {
  name: 'playground',
  configSchema: serviceConfigSchema,
  assemble: async (): Promise<App> => ({}),
};
