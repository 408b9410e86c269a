import createClient, { type Client } from "openapi-fetch";
import { Connection } from "./connection";
import type { paths } from "./schema";
import type { OpenRequest, Problem, ProblemCode } from "./types";

export type Http = Client<paths>;

/** A failure that the service reported, or that it could not be reached. */
export class ServiceError extends Error {
  constructor(
    readonly code: ProblemCode | "unreachable",
    message: string,
  ) {
    super(message);
  }
}

export function failedWith(error: unknown, code: ServiceError["code"]): boolean {
  return error instanceof ServiceError && error.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The body of a successful answer. Anything else becomes a `ServiceError`. */
export async function answer<T>(
  call: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call.catch(() => {
    throw new ServiceError(
      "unreachable",
      "Crossfoot is not running on this computer. Start it and try again; your tests are saved.",
    );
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

/** The routes that open a session. `SessionApi` has those within one. */
export class Service {
  readonly http: Http;

  readonly connection = new Connection(location.origin);

  /** `refused` hears that the service does not take the token. */
  constructor(token: string, refused: () => void) {
    const headers = { Authorization: `Bearer ${token}` };
    this.http = createClient({ baseUrl: location.origin, headers, fetch: this.connection.fetch });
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

  open(body: OpenRequest) {
    return answer(this.http.POST("/api/v1/sessions", { body }));
  }

  upload(file: File, locale: string) {
    const params = { query: { name: file.name, locale } };
    return answer(this.http.POST("/api/v1/uploads", { params, ...bytesOf(file) }));
  }

  demo() {
    return answer(this.http.POST("/api/v1/demo"));
  }

  async demoFile(): Promise<Blob> {
    const params = { path: { id: (await this.demo()).id } };
    const file = await answer(
      this.http.GET("/api/v1/sessions/{id}/file", { params, parseAs: "blob" }),
    );
    await answer(this.http.DELETE("/api/v1/sessions/{id}", { params }));
    return file;
  }
}
