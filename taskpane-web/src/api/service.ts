import createClient, { type Client } from "openapi-fetch";
import { Connection } from "./connection";
import { ServiceError, unreachable } from "./errors";
import type { paths } from "./schema";
import type { OpenRequest, Problem, SessionChange } from "./types";

/** The name under which the service opens the demo. */
export const DEMO = "Payroll week 14.xlsx";

export type Http = Client<paths>;

/** The body of a successful answer. Anything else becomes a `ServiceError`. */
export async function answer<T>(
  call: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call.catch(() => {
    throw unreachable();
  });
  if (response.ok) return data as T;
  const problem = error as Partial<Problem> | undefined;
  throw new ServiceError(
    problem?.code ?? "internal",
    problem?.message ?? `Crossfoot answered with status ${response.status}.`,
  );
}

/** Request options that send a file's bytes as they are. */
export function bytesOf(file: Blob) {
  return {
    body: "",
    bodySerializer: () => file,
    headers: { "Content-Type": "application/octet-stream" },
  };
}

/** JSON without lone surrogates, which MID makes of an emoji and the service cannot read. */
export function wellFormedJson(body: unknown): string {
  // `stringify` escapes a surrogate only where it is alone.
  return JSON.stringify(body).replace(/\\(\\|ud[89a-f]..)/g, (escape) =>
    escape.length > 2 ? "\ufffd" : escape,
  );
}

/** The routes that open a session. `SessionApi` has those within one. */
export class Service {
  readonly http: Http;

  readonly connection = new Connection(location.origin);

  private readonly headers: Record<string, string>;

  /** `refused` hears that the service does not take the token. */
  constructor(token: string, refused: () => void) {
    this.headers = { Authorization: `Bearer ${token}` };
    this.http = createClient({
      baseUrl: location.origin,
      headers: this.headers,
      fetch: this.connection.fetch,
      bodySerializer: wellFormedJson,
    });
    this.http.use({
      onResponse: ({ response }) => {
        if (response.status === 401) refused();
      },
    });
  }

  sessions() {
    return answer(this.http.GET("/api/v1/sessions"));
  }

  session(id: string) {
    return answer(this.http.GET("/api/v1/sessions/{id}", { params: { path: { id } } }));
  }

  amend(id: string, body: SessionChange) {
    return answer(this.http.PATCH("/api/v1/sessions/{id}", { params: { path: { id } }, body }));
  }

  /** A stored session, which from now on reads numbers and dates as this browser's user types them. */
  resume(id: string) {
    // A full disk must not keep the user from reading.
    return this.amend(id, { locale: navigator.language }).catch(() => this.session(id));
  }

  async delete(id: string): Promise<void> {
    await answer(this.http.DELETE("/api/v1/sessions/{id}", { params: { path: { id } } }));
  }

  open(body: OpenRequest) {
    return answer(this.http.POST("/api/v1/sessions", { body }));
  }

  upload(file: File, locale: string) {
    const params = { query: { name: file.name, locale } };
    return answer(this.http.POST("/api/v1/uploads", { params, ...bytesOf(file) }));
  }

  /** An address that gives `file` once, to a browser that has no token. */
  async offer(file: Blob, name: string): Promise<string> {
    const route = `${location.origin}/downloads?${new URLSearchParams({ name }).toString()}`;
    const request = new Request(route, { method: "POST", headers: this.headers, body: file });
    const offering = this.connection.fetch(request).then(async (response) => {
      const body = (await response.json()) as { path: string };
      return { response, data: body, error: body };
    });
    return location.origin + (await answer(offering)).path;
  }

  demo() {
    return answer(this.http.POST("/api/v1/demo"));
  }

  async demoFile(): Promise<Blob> {
    const params = { path: { id: (await this.demo()).id } };
    const file = await answer(
      this.http.GET("/api/v1/sessions/{id}/file", { params, parseAs: "blob" }),
    );
    await this.delete(params.path.id);
    return file;
  }
}
