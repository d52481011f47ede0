import type { NextConfig } from 'next';

const nextConfig: NextConfig = {
  poweredByHeader: false,
  agentRules: false,
  images: { unoptimized: true },
  // `npm test` runs the type check, once.
  typescript: { ignoreBuildErrors: true },
  // Without this, a lock file in any parent folder is taken for the project's root.
  turbopack: { root: import.meta.dirname },
  // Loaded by Node once, not bundled into each route: they read files of their own, or are large.
  serverExternalPackages: ['@prisma/adapter-pg', 'bullmq', 'ioredis', 'mailauth', 'mailparser', 'piscina', 'undici'],
  experimental: {
    // A page takes memory only once somebody opens it.
    preloadEntriesOnStart: false,
    agentUpgrade: false,
    mcpServer: false,
  },
};

export default nextConfig;
