import { CodeBlock } from '@/components/ui/code-block';
import { SecretOnce } from '@/components/ui/secret-once';
import { Tab, TabList, TabPanel, Tabs } from '@/components/ui/tabs';
import { VERIFIERS } from './verifier-code';

export function Verifier() {
  return (
    <Tabs defaultValue="Node.js" className="min-w-0">
      <p className="text-muted">Your application checks each request with the secret, to know that Mailslot sent it.</p>
      <TabList aria-label="Language">
        {Object.keys(VERIFIERS).map((language) => (
          <Tab key={language} value={language}>
            {language}
          </Tab>
        ))}
      </TabList>
      {Object.entries(VERIFIERS).map(([language, code]) => (
        <TabPanel key={language} value={language} className="pt-3">
          <CodeBlock label="Verifier code" code={code} />
        </TabPanel>
      ))}
    </Tabs>
  );
}

export function NewSecret({ secret }: { secret: string }) {
  return (
    <div className="grid grid-cols-1 gap-4">
      <SecretOnce label="Signing secret" secret={secret} />
      <Verifier />
    </div>
  );
}
