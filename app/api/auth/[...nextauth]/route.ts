import NextAuth from 'next-auth';
import type { NextRequest } from 'next/server';
import { authOptions } from '@/app/_auth/auth-options';

const MAX_FORM_BYTES = 16_384;

interface Context {
  params: Promise<{ nextauth: string[] }>;
}

export const GET = (request: NextRequest, context: Context): Promise<Response> =>
  NextAuth(request, context, authOptions());

/** next-auth reads a body of any size, and its `_log` action lets anyone write to our log. */
export async function POST(request: NextRequest, context: Context): Promise<Response> {
  if ((await context.params).nextauth[0] === '_log') return new Response(null, { status: 404 });
  const isForm = request.headers
    .get('content-type')
    ?.match(/^application\/x-www-form-urlencoded(; ?charset=[\w-]+)?$/i);
  if (!isForm) return new Response('Send a URL-encoded form.', { status: 415 });
  if (Number(request.headers.get('content-length') ?? Infinity) > MAX_FORM_BYTES) {
    return new Response(`Send a form of at most ${MAX_FORM_BYTES} bytes, with its Content-Length.`, { status: 413 });
  }
  return GET(request, context);
}
