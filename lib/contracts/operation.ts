import { oc, type HTTPMethod, type HTTPPath, type Route } from '@orpc/contract';
import type { Role } from './roles';

export type Access = Role | 'public';

/** Starts an operation's definition. The server enforces `access`, and the OpenAPI document states it. */
export function operation(access: Access, method: HTTPMethod, path: HTTPPath, summary: string, route: Route = {}) {
  return oc.$meta<{ access: Access }>({ access }).route({
    method,
    path,
    summary,
    ...route,
    spec: (generated) => ({ ...generated, 'x-role': access, ...(access === 'public' && { security: [] }) }),
  });
}
