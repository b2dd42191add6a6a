import { fileURLToPath } from 'node:url';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { type BuildEnvironmentOptions, defaultClientConditions, defineConfig, mergeConfig } from 'vite';

const gateway = `http://127.0.0.1:${process.env.AGORA_PORT ?? 8080}`;

const dashboard = defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { conditions: ['agora-source', ...defaultClientConditions] },
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    license: { fileName: 'licences.txt' },
    // The size in kB at which Vite warns about a chunk. The real limit is on the gzipped size, and a test checks that.
    chunkSizeWarningLimit: 700,
    // Modules in contracts have no side effects, so the bundler can drop those that a page does not use.
    rolldownOptions: {
      treeshake: { moduleSideEffects: [{ test: /[\\/]contracts[\\/].*\.ts$/, sideEffects: false }] },
    },
  },
  server: {
    port: 3000,
    strictPort: true,
    // The gateway compares Origin with Host, so Host must stay the one that the browser sent.
    proxy: {
      '^/(api/|a2a($|[/?])|agents/[^/]+/|\\.well-known/)': { target: gateway, changeOrigin: false },
      '^/(bot|spectate)($|\\?)': { target: gateway, changeOrigin: false, ws: true },
    },
  },
});

/** The viewer of an offline report: one script and one stylesheet with the font in it, which the gateway inlines. */
const reportBuild: BuildEnvironmentOptions = {
  outDir: '../dist/report',
  copyPublicDir: false,
  cssCodeSplit: false,
  assetsInlineLimit: Number.POSITIVE_INFINITY,
  rolldownOptions: {
    input: fileURLToPath(new URL('report/main.tsx', import.meta.url)),
    output: { format: 'iife', entryFileNames: 'report.js', assetFileNames: 'report[extname]' },
  },
};

export default defineConfig(({ mode }) =>
  mode === 'report' ? mergeConfig(dashboard, { build: reportBuild }) : dashboard,
);
