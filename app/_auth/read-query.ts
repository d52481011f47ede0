export interface QueryProps {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** A page's query, with the first value of a name that is given twice. */
export async function readQuery({ searchParams }: QueryProps): Promise<Record<string, string | undefined>> {
  return Object.fromEntries(
    Object.entries(await searchParams).map(([name, value]) => [name, [value].flat()[0]?.trim()]),
  );
}
