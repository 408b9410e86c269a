import type { Service } from "../api/service";
import type {
  At,
  ChecksSheet,
  PostedEdit,
  PostedWorkbook,
  Session,
  Shade,
  Write,
} from "../api/types";
import { corner, type Area } from "../cells/address";

export interface Selection {
  areas: Area[];
  active: At;
}

/** One area, with its first cell active. */
export function selectionOf(area: Area): Selection {
  return { areas: [area], active: { sheet: area.sheet, ...corner(area) } };
}

/** A shade from the service, or the orange of the top fix. */
export type Tint = Shade | "fix";

export interface Paint {
  tint: Tint;
  area: Area;
}

/** What changed in the workbook: some cells, or its structure. */
export type Edit = { cells: PostedEdit[] } | { workbook: PostedWorkbook };

export interface HostListener {
  selected(selection: Selection): void;
  /** Something may have changed, and `Host.report` will say what. */
  edited(): void;
  /** The host is not answering, most likely because a cell is being edited. */
  waiting(waiting: boolean): void;
  /** The workbook was saved under another name, and this is the copy's own session. */
  copied(session: Session): void;
  /** Something about the workbook that limits what Crossfoot can say. */
  warned(sentence: string): void;
}

/** One line of a host's self-check. */
export interface Observation {
  assumption: string;
  outcome: "holds" | "differs" | "noted" | "untried";
  seen: string;
  expected?: string;
}

/** Where the user's workbook is shown. The pane reaches it through nothing else. */
export interface Host {
  /** What the user should know before shading. Without one, shading is harmless and starts on. */
  readonly shadingWarning?: string;

  watch(listener: HostListener): void;

  /** Hands what has changed, and `also`, to `post`. What `post` fails on is offered again. */
  report(also: Area[] | "everything", post: (edit: Edit) => Promise<void>): Promise<void>;

  /** The selection as it is now, which an event may not have told yet. */
  selection(): Promise<Selection>;

  select(area: Area): Promise<void>;

  /** Replaces the shading. Answers with the names of the sheets that could not take it. */
  shade(paint: Paint[]): Promise<string[]>;

  /** Writes all the cells or none, and none if one no longer holds its `before`. */
  write(writes: Write[]): Promise<void>;

  addSheet?(sheet: ChecksSheet): Promise<void>;

  /** Shows the demo workbook, and leaves this one as it is. */
  openDemo(service: Service): Promise<void>;

  selfCheck?(): Promise<Observation[]>;
}
