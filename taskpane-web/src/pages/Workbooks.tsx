import { Button, Link, SearchBox } from "@fluentui/react-components";
import { DeleteRegular, RenameRegular } from "@fluentui/react-icons";
import { useState } from "react";
import { messageOf } from "../api/errors";
import type { Service } from "../api/service";
import type { SessionEntry } from "../api/types";
import { forgetWidths } from "../grid/widths";
import { Failure } from "../views/parts/Messages";
import { TextPrompt } from "../views/parts/TextPrompt";
import { count } from "../words";

interface Props {
  service: Service;
  entries: SessionEntry[];
  onOpen: (id: string) => void;
  onChanged: () => Promise<unknown>;
}

/** Every stored review, the latest first. */
export function Workbooks({ entries, ...rest }: Props) {
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(" ");
  const found = entries.filter(({ name }) => words.every((it) => name.toLowerCase().includes(it)));
  return (
    <section className="workbooks stack" aria-label="Your workbooks">
      <div className="row spread">
        <h2>Your workbooks</h2>
        <SearchBox
          aria-label="Search the workbooks"
          placeholder="Search"
          value={search}
          onChange={(_, { value }) => setSearch(value)}
        />
      </div>
      <ul className="list">
        {found.map((entry) => (
          <Entry key={entry.id} entry={entry} {...rest} />
        ))}
      </ul>
      {found.length === 0 && (
        <p role="status" className="muted">
          No workbook has that in its name.
        </p>
      )}
    </section>
  );
}

function Entry({
  service,
  entry,
  onOpen,
  onChanged,
}: Omit<Props, "entries"> & { entry: SessionEntry }) {
  const { id, name, host, updated, tests, edited } = entry;
  const [asking, setAsking] = useState<"name" | "consent">();
  const [error, setError] = useState<string>();
  const ask = (what: typeof asking) => {
    setAsking(what);
    setError(undefined);
  };
  const attempt = (change: Promise<unknown>) =>
    change.then(onChanged).then(
      () => true,
      (failure: unknown) => {
        setError(messageOf(failure));
        return false;
      },
    );
  const when = new Date(updated * 1000).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const facts = [
    tests === 0 ? "No tests" : count(tests, "test"),
    edited && "edited here",
    host === "excel" && "open it in Excel",
    when,
  ];
  const lost = [tests > 0 && count(tests, "test"), edited && "the edits made here"]
    .filter(Boolean)
    .join(" and ");
  return (
    <li className="stack">
      <div className="row">
        <div className="stack tight grow">
          {host === "browser" ? (
            <Link onClick={() => onOpen(id)}>{name}</Link>
          ) : (
            <span>{name}</span>
          )}
          <small className="muted">{facts.filter(Boolean).join(" · ")}</small>
        </div>
        {host === "browser" && (
          <Button
            appearance="subtle"
            icon={<RenameRegular />}
            title="Rename"
            aria-label={`Rename ${name}`}
            onClick={() => ask("name")}
          />
        )}
        <Button
          appearance="subtle"
          icon={<DeleteRegular />}
          title="Delete"
          aria-label={`Delete ${name}`}
          onClick={() => ask("consent")}
        />
      </div>
      {asking === "name" && (
        <TextPrompt
          label="New name"
          action="Rename"
          initial={name}
          onSubmit={(text) => attempt(service.amend(id, { name: text }))}
          onClose={() => ask(undefined)}
        />
      )}
      {asking === "consent" && (
        <div className="stack" role="group" aria-label={`Delete ${name}?`}>
          <span>
            Delete this review{lost && `, with ${lost}`}? That cannot be undone. Your own file
            stays.
          </span>
          <div className="row">
            <Button
              size="small"
              appearance="primary"
              onClick={() => void attempt(service.delete(id).then(() => forgetWidths(id)))}
            >
              Delete
            </Button>
            <Button size="small" autoFocus onClick={() => ask(undefined)}>
              Keep it
            </Button>
          </div>
        </div>
      )}
      <Failure error={error} />
    </li>
  );
}
