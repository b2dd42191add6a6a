import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defaultClientConditions, defineConfig } from 'vite';

const gateway = `http://127.0.0.1:${process.env.AGORA_PORT ?? 8080}`;

export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { conditions: ['agora-source', ...defaultClientConditions] },
  // The budget that counts is the gzipped size, which a test holds.
  build: { outDir: '../dist/web', emptyOutDir: true, chunkSizeWarningLimit: 700 },
  server: {
    port: 3000,
    strictPort: true,
    // The gateway compares Origin with Host, so Host must stay the one that the browser sent.
    proxy: { '/api/': { target: gateway, changeOrigin: false } },
  },
});
