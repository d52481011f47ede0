import { ORPCError, ValidationError } from '@orpc/server';
import type { core } from 'zod';
import { ApiError, errorStatus, invalidFields, notFound, type FieldProblem } from '@/lib/contracts/errors';
import { log } from '@/lib/infra/log';
import { isOutage } from '@/lib/reader/protocol';

/** An operation that has one of these takes it from the path, where something that is not an id names nothing. */
const PATH_FIELDS = ['id', 'attachmentId', 'attempt'];

function fieldProblems(issue: core.$ZodIssue): FieldProblem[] {
  // An operation with a raw body has its fields below "query".
  const path = issue.path[0] === 'query' ? issue.path.slice(1) : issue.path;
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ field: [...path, key].join('.'), message: 'There is no such field.' }));
  return [
    { field: path.join('.'), message: /received undefined$/.test(issue.message) ? 'This is required.' : issue.message },
  ];
}

function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof ORPCError && error.code === 'BAD_REQUEST' && error.cause instanceof ValidationError) {
    const issues = error.cause.issues as core.$ZodIssue[];
    const badPath = issues.some(({ path }) => PATH_FIELDS.includes(path.join('.')));
    return badPath ? notFound('record') : invalidFields(issues.flatMap(fieldProblems));
  }
  if (isOutage(error)) {
    log().warn({ err: error }, 'A message could not be read just now');
    return new ApiError('unavailable', 'The message cannot be read just now. Try again in a moment.');
  }
  const issues = error instanceof ORPCError && error.cause instanceof ValidationError ? error.cause.issues : undefined;
  log().error({ err: error, issues }, 'A request failed');
  return new ApiError('internal', 'Something went wrong on our side. The log of the web process has the details.');
}

export function errorResponse(error: unknown): Response {
  const { code, message, details } = toApiError(error);
  const headers = { 'cache-control': 'no-store', ...(code === 'unauthorized' && { 'www-authenticate': 'Bearer' }) };
  return Response.json({ error: { code, message, details } }, { status: errorStatus[code], headers });
}
