import NextAuth from 'next-auth';
import type { NextRequest } from 'next/server';
import { authOptions } from '@/app/_auth/auth-options';
import { formatLimit } from '@/lib/contracts/sizes';

const MAX_FORM_BYTES = 16_384;

interface Context {
  params: Promise<{ nextauth: string[] }>;
}

/** `_log` would let anyone write to our log, and `session` would let a login be renewed for ever. */
const UNUSED_ACTIONS = ['_log', 'session'];

export async function GET(request: NextRequest, context: Context): Promise<Response> {
  const [action = ''] = (await context.params).nextauth;
  if (UNUSED_ACTIONS.includes(action)) return new Response(null, { status: 404 });
  return NextAuth(request, context, authOptions());
}

/** next-auth would read a body of any size. */
export async function POST(request: NextRequest, context: Context): Promise<Response> {
  const isForm = request.headers
    .get('content-type')
    ?.match(/^application\/x-www-form-urlencoded(; ?charset=[\w-]+)?$/i);
  if (!isForm) return new Response('Send a URL-encoded form.', { status: 415 });
  if (Number(request.headers.get('content-length') ?? Infinity) > MAX_FORM_BYTES) {
    return new Response(`Send a form of at most ${formatLimit(MAX_FORM_BYTES)}, with its Content-Length.`, {
      status: 413,
    });
  }
  return GET(request, context);
}
