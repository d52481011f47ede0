import { Fact, Facts } from '@/components/ui/facts';
import { Untrusted } from '@/components/ui/untrusted';
import { withoutBidiControls } from '@/lib/client/format';
import { ViewBar } from './view-bar';

/** More than this makes a browser slow to lay the page out. */
export const SHOWN_CHARACTERS = 200_000;
const SHOWN_HEADERS = 1000;

export const ONLY_THE_START = 'Only the start is shown. Download the original to see all of it.';

/** Scrolls inside itself, so that a long email does not push the timeline away. */
export const scrolling = (label: string) => ({
  tabIndex: 0,
  role: 'group',
  'aria-label': label,
  className: 'max-h-[70dvh] overflow-auto p-4 -outline-offset-2',
});

export function TextView({ text, whenEmpty, remark }: { text: string; whenEmpty: string; remark?: string | false }) {
  return (
    <>
      {remark && <ViewBar>{remark}</ViewBar>}
      {text.length > SHOWN_CHARACTERS && <ViewBar>{ONLY_THE_START}</ViewBar>}
      <div {...scrolling('Text')}>
        <p className="leading-relaxed wrap-anywhere whitespace-pre-wrap [unicode-bidi:plaintext]">
          {withoutBidiControls(text.slice(0, SHOWN_CHARACTERS)).trimEnd() || (
            <span className="text-muted">{whenEmpty}</span>
          )}
        </p>
      </div>
    </>
  );
}

export function HeadersView({ headers }: { headers: { name: string; value: string }[] }) {
  return (
    <>
      {headers.length > SHOWN_HEADERS && <ViewBar>{ONLY_THE_START}</ViewBar>}
      <div {...scrolling('Headers')}>
        <Facts className="font-mono text-xs/5">
          {headers.slice(0, SHOWN_HEADERS).map(({ name, value }, index) => (
            <Fact key={index} name={<Untrusted>{name}</Untrusted>}>
              <Untrusted>{value}</Untrusted>
            </Fact>
          ))}
        </Facts>
      </div>
    </>
  );
}
