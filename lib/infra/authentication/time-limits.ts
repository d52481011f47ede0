// SPF, the signatures and the host name are looked up side by side, and DMARC after them: under 5 seconds in all.
export const FIRST_LOOKUPS_MS = 3_700;
export const DMARC_GRACE_MS = 700;
/** Broken reverse zones are common, and no verdict rests on the name. */
export const HOSTNAME_MS = 2_000;
