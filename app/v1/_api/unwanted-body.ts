/** Next neither reads nor cancels a body that nobody will get, and a download would keep its file open. */
export async function withoutUnwantedBody({ method, signal }: Request, response: Response): Promise<Response> {
  if (method !== 'HEAD' && !signal.aborted) return response;
  await response.body?.cancel();
  return new Response(null, response);
}
